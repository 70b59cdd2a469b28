#include <algorithm>

#include "analysis/deep_paths.h"
#include "analysis/profile_merge.h"
#include "cli/trace_options.h"
#include "support/error.h"
#include "write/stacks.h"

namespace xraykit {
namespace {

void check_options(const Arguments& arguments) {
  if (arguments.flag("per-thread-stacks") && arguments.flag("aggregate-threads"))
    throw Error("--per-thread-stacks and --aggregate-threads exclude each other; choose one");
  if (arguments.flag("all-stacks") != (arguments.text("stack-format") == "flame"))
    throw Error("--all-stacks and --stack-format=flame go together; give both or neither");
}

// The trees alone, merged as the options ask.
Profile merged_trees(const Arguments& arguments, Profile& profile) {
  Profile trees = {.functions = profile.functions};
  for (Thread& thread : profile.threads)
    trees.threads.push_back({.tid = thread.tid, .name = thread.name, .tree = std::exchange(thread.tree, {})});
  const auto merge = arguments.flag("aggregate-threads") ? merge_by_stack : merge_by_thread;
  trees = merge({}, std::move(trees));
  flatten_deep_paths(trees);
  return trees;
}

void write_report(const Arguments& arguments, TraceInputs& inputs, Profile& profile, Output& out) {
  Profile trees = merged_trees(arguments, profile);
  if (arguments.flag("all-stacks")) {
    using enum FlameStyle::Layout;
    write_flame(trees,
                {arguments.flag("aggregate-threads") ? kXRay : kXRayByThread,
                 arguments.text("aggregation-type") == "count"},
                out);
  } else {
    const bool per_thread = arguments.flag("per-thread-stacks");
    inputs.name_deferred(trees, functions_in_top_stacks(trees, per_thread));
    write_top_stacks(trees, per_thread, name_style(arguments), out);
    // A log from LLVM's runtime gets llvm-xray's report, and no more.
    if (std::ranges::any_of(profile.processes, [](const Process& process) {
          return process.ending != Process::Ending::kUnknown;
        }))
      write_open_stacks(profile, name_style(arguments), out);
  }
  profile.notes += trees.notes;
}

int stack_main(const Arguments& arguments) {
  check_options(arguments);
  TraceInputs inputs(arguments.operands, load_options(arguments));
  inputs.options.tally.latencies = false;
  inputs.options.tally.matching.stray_exit_ends_stack = arguments.flag("keep-going");
  if (!arguments.flag("all-stacks") && !arguments.flag("open") && !has_view_options(arguments))
    inputs.defer_names();
  Output out(output_path(arguments, inputs));
  Profile profile = inputs.load_profile();
  apply_view_options(arguments, profile);
  const bool no_calls =
      std::ranges::all_of(profile.threads, [](const Thread& thread) { return thread.tree.empty(); });
  if (no_calls && inputs.are_event_logs()) {
    print_notes(profile.notes);
    throw Error("{}", inputs.no_calls_message());
  }

  if (!arguments.flag("open"))
    write_report(arguments, inputs, profile, out);
  else if (!write_open_stacks(profile, name_style(arguments), out))
    out.write("No call is open.\n");
  out.commit();
  print_notes(profile.notes);
  if (no_calls) print_notice(inputs.no_calls_message());
  return 0;
}

}  // namespace

Command stack_command() {
  return {
      .name = "stack",
      .summary = "Show the hottest call paths, and where a dead or hung program is",
      .operands = "INPUT...",
      .least_operands = 1,
      .options = with_view_options({
          {"open", {}, "", "Only the calls still open in each thread. The program may still be running."},
          {"per-thread-stacks", {}, "", "One report for each thread."},
          {"aggregate-threads", {}, "", "Merge equal paths of different threads."},
          {"all-stacks", {"all"}, "", "Every path. Goes with --stack-format=flame."},
          {"stack-format", {}, "FORMAT", "A report, or lines for a flame graph tool.", {"human", "flame"}},
          {"aggregation-type",
           {},
           "VALUE",
           "What a flame line counts: self time or calls.",
           {"time", "count"}},
          full_names_option(),
          instr_map_option(),
          output_option(),
          keep_going_option(),
      }),
      .examples = {"xraykit stack --open recordings/",
                   "xraykit stack xray-log.prog.a1B2c3 --instr_map prog --aggregate-threads",
                   "xraykit stack recordings/ --all-stacks --stack-format=flame | flamegraph.pl > flame.svg"},
      .run = stack_main,
  };
}

}  // namespace xraykit
