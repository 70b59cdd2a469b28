// Opens whatever a user names: recordings, XRay logs, YAML traces, time traces, reports, and folders of them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "model/profile.h"
#include "model/timeline.h"
#include "read/recording.h"
#include "symbols/symbolizer.h"

namespace xraykit {

struct Input {
  enum class Kind : uint8_t { kRecording, kReport, kTimeTrace, kProfilingFile, kEventLog };

  std::filesystem::path path;
  Kind kind;
};

struct LoadOptions {
  std::filesystem::path instr_map;  // Names the functions of XRay logs that have no companion file.
  RunnerTiming runner;
  bool keep_going = false;  // What cannot be read is left out, with a note.
  // How much of an XRay log's timeline to keep. Other inputs come with theirs.
  std::optional<TimelineLimits> timeline = TimelineLimits{.max_events = kViewerLimits.max_events};
};

// Tells each input's kind from its content. Folders are searched to any depth, in order of name, and files
// there that are no input are passed over.
std::vector<Input> find_inputs(std::span<const std::filesystem::path> paths, const LoadOptions& options,
                               Notes& notes);

// All the inputs' processes and threads in one profile, which is empty if there are none.
Profile load_profile(std::span<const Input> inputs, const LoadOptions& options, Symbolizer& symbolizer);
Profile load_profile(const std::vector<std::filesystem::path>& paths, const LoadOptions& options,
                     Symbolizer& symbolizer);

}  // namespace xraykit
