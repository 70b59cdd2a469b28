#include "targets.h"

#include <sys/mman.h>

#include <cstdlib>
#include <map>

#include "analysis/events/call_durations.h"
#include "analysis/events/tally.h"
#include "analysis/unplaced_calls.h"
#include "read/recording.h"
#include "read/xray/companion.h"
#include "read/xray/fdr_dump.h"
#include "read/xray/profiling_file.h"
#include "read/xray/sled_map.h"
#include "write/event_log.h"
#include "write/trace_event.h"

namespace xraykit::fuzz {
namespace {

LogBytes in_memory(std::string_view bytes) { return {"input", std::string(bytes)}; }

// For readers that take a path.
std::filesystem::path as_file(std::string_view bytes) {
  static const Descriptor file(::memfd_create("input", 0));
  if (::ftruncate(file.get(), 0) != 0 || ::pwrite(file.get(), bytes.data(), bytes.size(), 0) < 0)
    std::abort();
  return fmt::format("/proc/self/fd/{}", file.get());
}

void use_profile(const Profile& profile) {
  Output out("/dev/null");
  account_functions(profile);
  write_trace_event(profile, {}, out);
}

void use_trace(const Trace& trace) {
  Output out("/dev/null");
  CallDurations durations(CallDurations::Keep::kByCaller, {});
  durations.add(trace);
  std::move(durations).graph();
  use_profile(tally_trace(trace, {.timeline = TimelineLimits{.max_events = 16}}));
  write_trace_event(trace, out);
  write_yaml_trace(trace, EventOrder::kTime, out);
}

// Holds the fuzzer to one reader. Inputs of odd length skip damage, as under --keep-going.
void event_log(std::string_view bytes, char type) {
  std::string typed(bytes);
  if (typed.size() >= 4) typed.replace(2, 2, {type, '\0'});
  const LogBytes log = in_memory(typed);
  const bool skip_damage = bytes.size() % 2 == 1;
  use_trace(read_event_log(log, skip_damage));
  if (type != formats::xray::kFdrLog) return;
  Output out("/dev/null");
  Notes notes;
  write_fdr_records({log, skip_damage}, out, notes);
  write_verified_fdr_blocks({log, skip_damage}, out, notes);
}

void recording(std::string_view bytes) {
  Symbolizer symbolizer;
  if (!is_recording(bytes)) return;
  Profile profile = read_recording(as_file(bytes), symbolizer);
  place_counted_calls(profile);
  use_profile(profile);
}

void text(std::string_view bytes) {
  if (bytes.starts_with("xraykit"))
    parse_companion(bytes, "input");
  else if (!bytes.contains("header"))
    read_yaml_sleds(in_memory(bytes));
  else
    use_trace(read_yaml_trace(in_memory(bytes)));
}

}  // namespace

Target find_target(std::string_view name) {
  const std::map<std::string_view, Target> targets = {
      {"basic", [](std::string_view bytes) { event_log(bytes, formats::xray::kBasicLog); }},
      {"fdr", [](std::string_view bytes) { event_log(bytes, formats::xray::kFdrLog); }},
      {"profiling", [](std::string_view bytes) { use_profile(read_profiling_file(in_memory(bytes))); }},
      {"sleds", [](std::string_view bytes) { read_elf_sleds(ElfFile(as_file(bytes))); }},
      {"recording", recording},
      {"text", text},
  };
  if (targets.contains(name)) return targets.at(name);
  for (const auto& [known, target] : targets) print_notice(fmt::format("choose a target: {}", known));
  std::exit(2);
}

bool run_target(Target target, std::string_view bytes) {
  try {
    target(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace xraykit::fuzz
