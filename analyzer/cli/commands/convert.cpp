#include <algorithm>
#include <array>

#include "cli/trace_options.h"
#include "model/depth_fold.h"
#include "model/profile_merge.h"
#include "support/error.h"
#include "write/perfetto.h"
#include "write/pprof.h"
#include "write/stacks.h"
#include "write/time_trace.h"
#include "write/trace_event.h"

namespace xraykit {
namespace {

// An output format. The profile that it gets is its own to change, and its notes are printed afterwards.
struct Format {
  std::string_view name;
  bool has_timeline;
  void (*write)(Profile& profile, const TimelineLimits& limits, Output& out);
};

void reduce_to_stacks(Profile& profile) {
  profile = merge_by_stack({}, std::move(profile));
  profile.convert_to_nanoseconds();
  fold_deep_paths(profile);
}

void write_folded(Profile& profile, const TimelineLimits&, Output& out) {
  reduce_to_stacks(profile);
  write_flame(profile, {}, out);
}

constexpr std::array kFormats = {
    Format{"trace_event", true,
           [](Profile& profile, const TimelineLimits& limits, Output& out) {
             profile.notes += write_trace_event(profile, limits, out);
           }},
    Format{"time_trace", true,
           [](Profile& profile, const TimelineLimits& limits, Output& out) {
             limit_timelines(profile, limits);
             write_time_trace(profile, limits.granularity, out);
           }},
    Format{"perfetto", true,
           [](Profile& profile, const TimelineLimits& limits, Output& out) {
             profile.notes += write_perfetto(profile, limits, out);
           }},
    Format{"pprof", false,
           [](Profile& profile, const TimelineLimits&, Output& out) {
             reduce_to_stacks(profile);
             write_pprof(profile, out);
           }},
    Format{"folded", false, write_folded},
};

const Format& format_of(const Arguments& arguments) {
  const std::string output = arguments.text("output");
  const bool is_json =
      !arguments.has("output-format") && (output.ends_with(".json") || output.ends_with(".json.gz"));
  return *std::ranges::find(kFormats, is_json ? "trace_event" : arguments.text("output-format"),
                            &Format::name);
}

TimelineLimits limits_of(const Arguments& arguments) {
  const auto positive = [&](std::string_view name, uint64_t largest) {
    const int64_t value = arguments.integer(name, 1);
    if (value <= 0) throw Error("--{} must be at least 1", name);
    return arguments.has(name) ? std::min(static_cast<uint64_t>(value), largest) : largest;
  };
  const bool by_variable = format_of(arguments).name == "time_trace" && !arguments.has("granularity");
  const TimelineLimits limits = {
      .granularity = by_variable ? granularity_from_environment() : arguments.nanoseconds("granularity", 0),
      .from = arguments.nanoseconds("from", 0),
      .to = arguments.nanoseconds("to", UINT64_MAX),
      .max_events = positive("budget", UINT64_MAX),
      .max_depth = static_cast<uint32_t>(positive("max-depth", UINT32_MAX))};
  if (limits.to <= limits.from) throw Error("--to must be later than --from");
  return limits;
}

int run(const Arguments& arguments) {
  const Format& format = format_of(arguments);
  const TimelineLimits limits = limits_of(arguments);
  TraceInputs inputs(arguments);
  Output out(output_path(arguments, inputs));
  Profile profile = inputs.load_profile();
  apply_view_options(arguments, profile);
  format.write(profile, limits, out);
  out.commit();
  print_notes(profile.notes);
  return 0;
}

}  // namespace

Command convert_command() {
  std::vector<std::string> formats;
  for (const Format& format : kFormats) formats.emplace_back(format.name);
  return {
      .name = "convert",
      .summary = "Write a trace for a viewer, or in another format",
      .operands = "INPUT...",
      .least_operands = 1,
      .options = with_view_options({
          {"output-format",
           {"f"},
           "FORMAT",
           "An output name ending in .json or .json.gz chooses trace_event.",
           formats},
          output_option(),
          instr_map_option(),
          {"symbolize", {"y"}, "", "Name the functions of a log from LLVM's runtime, using --instr_map."},
          {"demangle", {}, "", "Demangle names (the default)."},
          {"no-demangle", {}, "", "Leave names mangled."},
          {"sort",
           {"s"},
           "",
           "Put raw and YAML records in order of time (the default); --sort=false keeps their order."},
          {"granularity",
           {},
           "TIME",
           "Leave out calls shorter than this: microseconds, or with a unit (2ms). For time_trace the "
           "default is XRAYKIT_TIME_TRACE_GRANULARITY, or 500."},
          {"from", {}, "TIME", "Start this long after the start of the run."},
          {"to", {}, "TIME", "Stop this long after the start of the run."},
          {"budget", {}, "N", "Write at most N events, leaving out the shortest calls."},
          {"max-depth", {}, "N", "Leave out calls nested more than N deep."},
          keep_going_option(),
      }),
      .examples = {"xraykit convert recordings/ -o trace.json.gz",
                   "xraykit convert xray-log.prog.a1B2c3 --instr_map prog --symbolize -o trace.json.gz",
                   "xraykit convert xray-log.prog.a1B2c3 --from=2s --to=2.5s --budget=250000 -o part.json",
                   "xraykit convert build/xray-report --output-format=folded"},
      .run = run,
  };
}

}  // namespace xraykit
