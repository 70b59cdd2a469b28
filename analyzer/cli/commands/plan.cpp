#include "launch/switch/plan.h"

#include "cli/command.h"
#include "support/output.h"

namespace xraykit {
namespace {

int plan_main(const Arguments& arguments) {
  const SwitchSettings settings = {.sanitizer = arguments.text("sanitizer"),
                                   .instruction_threshold = arguments.text("instruction-threshold"),
                                   .attr_list = arguments.text("attr-list"),
                                   .build_trace_file = arguments.text("build-trace-file"),
                                   .time_trace_granularity = arguments.text("time-trace-granularity"),
                                   .baseline = arguments.text("baseline"),
                                   .renews_baseline = arguments.flag("renew-baseline"),
                                   .fail_on = arguments.text("fail-on"),
                                   .ignore_test = arguments.text("ignore-test"),
                                   .ignore_function = arguments.text("ignore-function")};
  const ProjectCompiler compiler = {arguments.text("language"), arguments.operands,
                                    split_words(arguments.text("link-flags"), "\n")};
  Output output("-");
  for (const auto& [key, values] : plan_build(settings, compiler, arguments.text("state")))
    for (const std::string& value : values) output.print("{}\t{}\n", key, value);
  output.commit();
  return 0;
}

}  // namespace

// For build systems, as they configure. Prints the plan of launch/switch/plan.h as lines of KEY<tab>VALUE.
Command plan_command() {
  Command command = {.name = "plan",
                     .operands = "COMPILER [FLAG...]",
                     .least_operands = 1,
                     .operand_style = Command::Operands::kCommand,
                     .options = {{.name = "renew-baseline"}},
                     .run = plan_main};
  for (const char* name : {"state", "language", "link-flags", "sanitizer", "instruction-threshold",
                           "attr-list", "build-trace-file", "time-trace-granularity", "baseline", "fail-on",
                           "ignore-test", "ignore-function"})
    command.options.push_back({.name = name, .value = "VALUE"});
  return command;
}

}  // namespace xraykit
