#include <cstdlib>

#include "cli/report_options.h"
#include "launch/ctest/ctest_run.h"
#include "launch/run/conclude.h"

namespace xraykit {
namespace {

int after_ctest_main(const Arguments& arguments) {
  const std::filesystem::path recordings = arguments.operands.front();
  ReportRequest request{.output = arguments.text("output"),
                        .project_root = arguments.text("root"),
                        .build_trace = arguments.text("build-trace"),
                        .baseline = arguments.text("baseline"),
                        .gate = gate_of(arguments)};
  const RunningCtest ctest = {.pid = std::stoi(arguments.operands.back()),
                              .recordings = recordings,
                              .source_root = request.project_root,
                              .script_time_limit = std::atof(arguments.text("timeout").c_str())};
  // There are no tests where an old ctest runs this after merely listing them.
  const auto gather = [&](FinishedRun& run) { run.request.tests = tests_run_by_ctest(ctest); };
  return conclude_run(Reporter::kHook, {std::move(request), {recordings}}, gather) ? 0 : 1;
}

}  // namespace

// ctest's post-test command, which cmake/parts/CTest.cmake puts together.
Command after_ctest_command() {
  return {.name = "after-ctest",
          .operands = "RECORDINGS CTEST_PID",
          .least_operands = 2,
          .most_operands = 2,
          .options = with_gate_options(
              {{.name = "output", .value = "DIR", .help = "The report folder"},
               {.name = "root", .value = "DIR", .help = "The project's source folder"},
               {.name = "timeout", .value = "SECONDS", .help = "A dashboard script's time limit"},
               {.name = "build-trace", .value = "FILE", .help = "The build's time trace"},
               {.name = "baseline", .value = "DIR", .help = "A report to compare with"}}),
          .run = after_ctest_main};
}

}  // namespace xraykit
