#include "cli/trace_inputs.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace xraykit {

TraceInputs::TraceInputs(const std::vector<std::string>& operands, LoadOptions load_options)
    : options(std::move(load_options)) {
  files = find_inputs(std::vector<std::filesystem::path>(operands.begin(), operands.end()), options, notes_);
  if (!files.empty()) return;
  print_notes(notes_);
  throw Error(
      "found no recording, XRay log or time trace in '{}'. Build with SANITIZER=xray or 'xraykit cc', and "
      "run with XRAYKIT_DIR set to a writable folder",
      printable(operands.front()));
}

bool TraceInputs::are_event_logs() const {
  return std::ranges::all_of(files, [](const Input& input) { return input.kind == Input::Kind::kEventLog; });
}

Trace TraceInputs::open(const Input& log) {
  Trace trace = open_trace(log.path, options, symbolizer_);
  trace.notes += notes_;
  if (defers_names_ && !trace.context.known)
    deferred_namer_ = std::exchange(trace.name_functions, name_by_id);
  return trace;
}

Profile TraceInputs::load_profile() {
  if (is_one_event_log()) return tally_trace(open(files.front()), options.tally);
  Profile profile = xraykit::load_profile(files, options, symbolizer_);
  profile.notes += notes_;
  return profile;
}

CallDurations TraceInputs::measure(CallDurations::Keep keep) {
  CallDurations durations(keep, options.tally.matching);
  const LoadOptions tolerance = {.keep_going = options.keep_going && files.size() > 1};
  for (const Input& log : files)
    attempt_read(tolerance, durations.summary.notes, [&] { durations.add(open(log)); });
  return durations;
}

CallGraph TraceInputs::load_call_graph() {
  options.sort_yaml = true;
  return are_event_logs() ? measure(CallDurations::Keep::kByCaller).graph() : call_graph(load_profile());
}

void TraceInputs::name_deferred(Profile& profile, std::span<const FunctionId> shown) const {
  if (!deferred_namer_) return;
  std::vector<int32_t> ids;
  for (const FunctionId function : shown) ids.push_back(profile.functions[function].xray_id);
  const std::vector<FunctionRef> named = deferred_namer_(ids, profile.notes);
  for (size_t i = 0; i < shown.size(); ++i)
    if (profile.functions[shown[i]].kind == Function::Kind::kCode)
      profile.functions.describe(shown[i], named[i]);
}

std::string TraceInputs::no_calls_message() const {
  const std::string name = printable(files.front().path.native());
  if (are_event_logs())
    return fmt::format(
        "'{}' holds no whole call. XRay drops calls under 5 us unless func_duration_threshold_us=0, and "
        "leaves small functions out unless built with -fxray-instruction-threshold=1",
        name);
  return fmt::format(
      "'{}' holds no calls. Build the code of interest with SANITIZER=xray or 'xraykit cc', and check any "
      "include= and exclude= in XRAYKIT_OPTIONS",
      name);
}

void print_notes(const Notes& notes) {
  for (const Note& note : notes.all()) print_notice(note.message());
}

}  // namespace xraykit
