// Opens whatever a user names: recordings, XRay logs, YAML traces, time traces, reports, and folders of them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "analysis/events/tally.h"
#include "model/profile.h"
#include "read/recording.h"
#include "symbols/symbolizer.h"

namespace xraykit {

struct Input {
  enum class Kind : uint8_t { kRecording, kReport, kTimeTrace, kProfilingFile, kEventLog };

  std::filesystem::path path;
  Kind kind;
};

struct LoadOptions {
  // These name the functions of XRay logs that have no companion file. Empty paths are passed over.
  std::vector<std::filesystem::path> instr_maps;
  RunnerTiming runner;
  bool keep_going = false;             // What cannot be read is left out, with a note.
  bool sort_yaml = false;              // Put a YAML trace's records in order of time first.
  bool leaves_calls_unplaced = false;  // The caller will call place_counted_calls().
  TallyOptions tally;                  // For XRay logs. Other inputs are profiles already.
};

// Runs `read`. Under keep_going, its failure becomes a note.
void attempt_read(const LoadOptions& options, Notes& notes, const std::function<void()>& read);

// An input of Kind::kEventLog, with what its companion file and the maps tell. `symbolizer` outlives it.
Trace open_trace(const std::filesystem::path& path, const LoadOptions& options, Symbolizer& symbolizer);

// Who wrote a recording or an XRay log, and when, without reading its calls. All zero if that is not known.
Process peek_process(const Input& input);

// Tells each input's kind from its content. Folders are searched to any depth, in order of name, and files
// there that are no input are passed over.
std::vector<Input> find_inputs(std::span<const std::filesystem::path> paths, const LoadOptions& options,
                               Notes& notes);

// All the inputs' processes and threads in one profile, which is empty if there are none.
Profile load_profile(std::span<const Input> inputs, const LoadOptions& options, Symbolizer& symbolizer);
Profile load_profile(const std::vector<std::filesystem::path>& paths, const LoadOptions& options,
                     Symbolizer& symbolizer);

}  // namespace xraykit
