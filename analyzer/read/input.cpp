#include "read/input.h"

#include <algorithm>

#include "analysis/events/stored_events.h"
#include "analysis/killings.h"
#include "analysis/unplaced_calls.h"
#include "formats/log_companion.h"
#include "read/report_folder.h"
#include "read/time_trace.h"
#include "read/xray/event_log.h"
#include "read/xray/function_names.h"
#include "read/xray/profiling_file.h"
#include "support/error.h"
#include "support/file_lock.h"
#include "support/gzip.h"
#include "support/mapped_file.h"
#include "support/parallel.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

std::optional<Input::Kind> kind_of_file(const fs::path& path) {
  if (is_named_as_recording(path)) return Input::Kind::kRecording;
  const MappedFile file(path);
  if (is_recording(file.bytes())) return Input::Kind::kRecording;
  if (is_profile_json(file.bytes())) return Input::Kind::kReport;
  if (is_time_trace(file.bytes())) return Input::Kind::kTimeTrace;
  constexpr size_t kHead = 4096;
  const std::string head =
      is_gzip(file.bytes()) ? gunzip_head(file.bytes(), kHead) : std::string(file.bytes().substr(0, kHead));
  if (is_recording(head)) return Input::Kind::kRecording;
  if (is_profiling_file(head)) return Input::Kind::kProfilingFile;
  if (looks_like_event_log(head)) return Input::Kind::kEventLog;
  return std::nullopt;
}

void search_folder(const fs::path& folder, const LoadOptions& options, Notes& notes,
                   std::vector<Input>& inputs) {
  std::error_code failure;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, failure), {});
  if (failure) throw Error("cannot list '{}': {}", printable(folder.native()), failure.message());
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    attempt_read(options, notes, [&] {
      // A report that was made from the recordings beside it would count their calls again.
      if (entry.is_directory(failure) && !entry.is_symlink(failure) && !is_report(entry.path()))
        search_folder(entry.path(), options, notes, inputs);
      if (!entry.is_regular_file(failure)) return;
      if (const auto kind = kind_of_file(entry.path())) inputs.push_back({entry.path(), *kind});
    });
  }
}

Profile load_profiling_file(const fs::path& path, const LoadOptions& options, Symbolizer& symbolizer) {
  const Companion companion = read_companion_of(path);
  Profile profile = read_profiling_file(LogBytes(path), companion.context,
                                        function_namer(companion, options.instr_maps, symbolizer));
  profile.notes += companion.notes;
  return profile;
}

Profile load_one(const Input& input, const LoadOptions& options, Symbolizer& symbolizer) {
  switch (input.kind) {
    case Input::Kind::kRecording:
      return read_recording(input.path, symbolizer, options.runner);
    case Input::Kind::kReport:
      return read_report_profile(input.path);
    case Input::Kind::kTimeTrace:
      return read_time_trace(input.path);
    case Input::Kind::kProfilingFile:
      return load_profiling_file(input.path, options, symbolizer);
    case Input::Kind::kEventLog:
      break;
  }
  return tally_trace(open_trace(input.path, options, symbolizer), options.tally);
}

}  // namespace

void attempt_read(const LoadOptions& options, Notes& notes, const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    if (!options.keep_going) throw;
    notes.add({"unreadable_input", fmt::format("left out: {}", error.what()), 0, true});
  }
}

Trace open_trace(const fs::path& path, const LoadOptions& options, Symbolizer& symbolizer) {
  const bool is_live = is_being_written(path);
  LogBytes log(path);
  if (is_live) log = {log.name(), std::string(log.bytes())};  // Every pass must see the same records.
  Trace trace = read_event_log(log, options.keep_going || is_live);
  if (trace.is_yaml && options.sort_yaml) trace = sorted_by_time(std::move(trace));
  Companion companion = read_companion_of(path);
  trace.context = companion.context;
  if (is_live && trace.context.process.ending == Process::Ending::kAbrupt)
    trace.context.process.ending = Process::Ending::kRunning;
  trace.may_repeat_records &= !companion.context.known;
  if (trace.header.ticks_per_second == 0) trace.header.ticks_per_second = companion.context.ticks_per_second;
  trace.notes += companion.notes;
  trace.name_functions = function_namer(std::move(companion), options.instr_maps, symbolizer);
  return trace;
}

Process peek_process(const Input& input) {
  try {
    if (input.kind == Input::Kind::kRecording) return peek_recording(input.path);
    LogContext context = read_companion_of(input.path).context;
    context.process.start = context.process.end = context.anchor_nanoseconds;
    return context.process;
  } catch (const Error&) {
    return {};
  }
}

std::vector<Input> find_inputs(std::span<const fs::path> paths, const LoadOptions& options, Notes& notes) {
  std::vector<Input> inputs;
  for (const fs::path& path : paths) {
    attempt_read(options, notes, [&] {
      std::error_code ignored;
      // A pattern for the logs of release 0.1.0 matches their companions too.
      if (path.extension() == formats::companion::kSuffixOf010 &&
          std::ranges::contains(paths, fs::path(path).replace_extension()))
        return;
      if (!fs::is_directory(path, ignored))
        inputs.push_back({path, kind_of_file(path).value_or(Input::Kind::kEventLog)});
      else if (is_report(path))
        inputs.push_back({path, Input::Kind::kReport});
      else
        search_folder(path, options, notes, inputs);
    });
  }
  return inputs;
}

Profile load_profile(std::span<const Input> inputs, const LoadOptions& options, Symbolizer& symbolizer) {
  Profile whole;
  parallel_in_order(inputs.size(), [&](size_t index) {
    std::optional<Profile> part;
    Notes notes;
    attempt_read(options, notes, [&] { part = load_one(inputs[index], options, symbolizer); });
    return [&whole, part = std::move(part), notes = std::move(notes)]() mutable {
      if (part) whole.append(std::move(*part));
      whole.notes += notes;
    };
  });
  if (!options.leaves_calls_unplaced) place_counted_calls(whole);
  find_killings(whole);
  return whole;
}

Profile load_profile(const std::vector<fs::path>& paths, const LoadOptions& options, Symbolizer& symbolizer) {
  Notes notes;
  Profile profile = load_profile(find_inputs(paths, options, notes), options, symbolizer);
  profile.notes += notes;
  return profile;
}

}  // namespace xraykit
