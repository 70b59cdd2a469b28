#include <unistd.h>

#include <algorithm>
#include <array>

#include "analysis/deep_paths.h"
#include "analysis/events/stored_events.h"
#include "analysis/profile_merge.h"
#include "cli/trace_options.h"
#include "support/error.h"
#include "write/event_log.h"
#include "write/perfetto.h"
#include "write/pprof.h"
#include "write/stacks.h"
#include "write/time_trace.h"
#include "write/trace_event.h"

namespace xraykit {
namespace {

using EventWriter = Notes (*)(const Trace& trace, EventOrder order, Output& out);

struct Format {
  std::string_view name;
  bool has_timeline;
  // The profile is the writer's own to change, and its notes are printed afterwards.
  void (*write)(Profile& profile, const TimelineLimits& limits, Output& out);
  EventWriter stream = nullptr;  // Takes a whole log straight from its events.
};

template <EventWriter kWriter>
void write_as_events(Profile& profile, const TimelineLimits& limits, Output& out) {
  limit_timelines(profile, limits);
  profile.notes += kWriter(trace_of_timeline(profile), EventOrder::kTime, out);
}

void reduce_to_stacks(Profile& profile) {
  profile = merge_by_stack({}, std::move(profile));
  profile.convert_to_nanoseconds();
  flatten_deep_paths(profile);
}

void write_collapsed(Profile& profile, const TimelineLimits&, Output& out) {
  reduce_to_stacks(profile);
  write_flame(profile, {}, out);
}

constexpr std::array kFormats = {
    Format{"raw", true, write_as_events<write_basic_log>, write_basic_log},
    Format{"yaml", true, write_as_events<write_yaml_trace>, write_yaml_trace},
    Format{"trace_event", true,
           [](Profile& profile, const TimelineLimits& limits, Output& out) {
             profile.notes += write_trace_event(profile, limits, out);
           },
           [](const Trace& trace, EventOrder, Output& out) { return write_trace_event(trace, out); }},
    Format{"time_trace", true,
           [](Profile& profile, const TimelineLimits& limits, Output& out) {
             limit_timelines(profile, limits);
             write_time_trace(profile, limits.granularity, out);
           }},
    Format{"perfetto", true,
           [](Profile& profile, const TimelineLimits& limits, Output& out) {
             profile.notes += write_perfetto(profile, limits, out);
           },
           [](const Trace& trace, EventOrder, Output& out) { return write_perfetto(trace, out); }},
    Format{"pprof", false,
           [](Profile& profile, const TimelineLimits&, Output& out) {
             reduce_to_stacks(profile);
             write_pprof(profile, out);
           }},
    Format{"folded", false, write_collapsed},
};

const Format& format_of(const Arguments& arguments) {
  const std::string output = arguments.text("output");
  const bool is_json =
      !arguments.has("output-format") && (output.ends_with(".json") || output.ends_with(".json.gz"));
  return *std::ranges::find(kFormats, is_json ? "trace_event" : arguments.text("output-format"),
                            &Format::name);
}

TimelineLimits timeline_limits_of(const Arguments& arguments) {
  const bool by_variable = format_of(arguments).name == "time_trace" && !arguments.has("granularity");
  const TimelineLimits limits = {
      .granularity = by_variable ? granularity_from_environment() : arguments.nanoseconds("granularity", 0),
      .from = arguments.nanoseconds("from", 0),
      .to = arguments.nanoseconds("to", UINT64_MAX),
      .max_events = arguments.positive("budget", UINT64_MAX),
      .max_depth =
          static_cast<uint32_t>(std::min<uint64_t>(arguments.positive("max-depth", UINT32_MAX), UINT32_MAX))};
  if (limits.to <= limits.from) throw Error("--to must be later than --from");
  return limits;
}

// How functions are to be named in the output.
struct Naming {
  bool demangle;
  bool unknown_by_number;  // llvm-xray's formats show "12" for "#12" when not asked to symbolize.
  bool all_by_number;

  FunctionRef operator()(const FunctionRef& function) const {
    Function shown = *function;
    if (all_by_number ||
        (unknown_by_number && shown.name.starts_with('#') && shown.kind == Function::Kind::kCode))
      shown.name = std::to_string(shown.xray_id);
    else if (!demangle)
      shown.name = mangled_name(shown);
    return shown.name == function->name ? function : std::make_shared<Function>(std::move(shown));
  }
};

Notes stream_log(const Arguments& arguments, const Format& format, const Naming& naming, TraceInputs& inputs,
                 Output& out) {
  Trace trace = inputs.open(inputs.files.front());
  trace.name_functions = [naming, name = std::move(trace.name_functions)](std::span<const int32_t> ids,
                                                                          Notes& notes) {
    std::vector<FunctionRef> functions = naming.all_by_number ? name_by_id(ids, notes) : name(ids, notes);
    std::ranges::transform(functions, functions.begin(), naming);
    return functions;
  };
  return format.stream(trace, arguments.flag("sort", true) ? EventOrder::kTime : EventOrder::kStored, out);
}

// What can be left out while each log is read. A window counts from the start of all inputs together.
TimelineLimits limits_for_each_log(const TimelineLimits& limits, const TraceInputs& inputs) {
  const bool has_window = limits.from != 0 || limits.to != UINT64_MAX;
  if (inputs.files.size() == 1 || !has_window) return limits;
  return {.granularity = limits.granularity, .max_depth = limits.max_depth};
}

Notes write_profile(const Arguments& arguments, const Format& format, const Naming& naming,
                    TraceInputs& inputs, Output& out) {
  const TimelineLimits limits = timeline_limits_of(arguments);
  inputs.options.tally = {.latencies = false, .timeline = {}};
  if (format.has_timeline) inputs.options.tally.timeline = limits_for_each_log(limits, inputs);
  Profile profile = inputs.load_profile();
  apply_view_options(arguments, profile);
  if (naming.unknown_by_number || !naming.demangle)
    for (FunctionId id = 0; id < profile.functions.size(); ++id)
      profile.functions.describe(id, naming(profile.functions.ref(id)));
  if (std::ranges::all_of(profile.threads, [](const Thread& thread) { return thread.tree.empty(); }))
    profile.notes.add({"no_calls", inputs.no_calls_message()});
  else if (format.has_timeline && inputs.files.front().kind == Input::Kind::kProfilingFile)
    profile.notes.add(
        {"no_timeline",
         "profiling mode records no timeline; use --output-format=folded or pprof, or another mode"});
  format.write(profile, limits, out);
  return std::move(profile.notes);
}

int convert_main(const Arguments& arguments) {
  const Format& format = format_of(arguments);
  const bool is_whole = timeline_limits_of(arguments) == TimelineLimits{} && !has_view_options(arguments);
  TraceInputs inputs(arguments.operands, load_options(arguments));
  const std::filesystem::path output = output_path(arguments, inputs);
  if (format.name == "raw" && output == "-" && ::isatty(STDOUT_FILENO) != 0)
    throw Error("raw output is binary, and stdout is a terminal; give --output, or another --output-format");
  Output out(output);

  const bool streams = format.stream != nullptr && is_whole && inputs.is_one_event_log();
  const bool is_llvm_xrays = format.stream != nullptr && format.name != "perfetto";
  const bool unsymbolized = is_llvm_xrays && !arguments.flag("symbolize");
  const Naming naming = {wants_demangling(arguments), unsymbolized,
                         unsymbolized && streams && format.name == "yaml"};
  inputs.options.sort_yaml = arguments.flag("sort", true);
  if (unsymbolized && arguments.has("instr_map")) {
    inputs.options.instr_maps.clear();
    if (format.name == "trace_event") print_notice("--instr_map names no function without --symbolize");
  }
  const Notes notes = (streams ? stream_log : write_profile)(arguments, format, naming, inputs, out);
  out.commit();
  print_notes(notes);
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
          demangle_option(),
          no_demangle_option(),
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
      .run = convert_main,
  };
}

}  // namespace xraykit
