#include "cli/report_options.h"
#include "read/report_folder.h"
#include "report/find_tests.h"
#include "report/merge.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

int report_main(const Arguments& arguments) {
  const fs::path input = arguments.operands.front();
  ReportRequest request = request_of(arguments);
  if (is_report(input)) {
    const bool only_look = !arguments.has("output") && !arguments.has("baseline");
    return conclude(only_look ? ReportResult{summarise_report(input, request.view)}
                              : merge_reports({&input, 1}, request));
  }
  request.project_root = fs::absolute(arguments.text("project-root", "."));
  request.build_trace = arguments.text("build-trace");
  request.instrumentation_map = arguments.text("instr_map");
  request.tests = find_tests(input, request.output, request.notes);
  return conclude(make_report(request));
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "Make a report folder from recordings or XRay logs, or show a report's summary again",
          .operands = "DIR",
          .least_operands = 1,
          .most_operands = 1,
          .options = with_report_options(
              {{.name = "project-root",
                .value = "DIR",
                .help = "name source files relative to DIR (default: the current folder)"},
               {.name = "instr_map",
                .aliases = {"m"},
                .value = "FILE",
                .help = "the binary that wrote logs with LLVM's own runtime"},
               {.name = "build-trace",
                .value = "FILE",
                .help = "the build's time trace, to show beside the tests"}}),
          .examples = {"XRAYKIT_DIR=recordings ./program && xraykit report recordings -o xray-report",
                       "xraykit report build/xray-report --unfold --full-names"},
          .run = report_main};
}

}  // namespace xraykit
