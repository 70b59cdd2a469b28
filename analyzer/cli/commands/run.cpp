#include "cli/report_options.h"
#include "launch/record/record.h"

namespace xraykit {
namespace {

int run_main(const Arguments& arguments) {
  ReportRequest wishes = request_of(arguments);
  if (!arguments.has("output")) wishes.output.clear();
  if (arguments.has("project-root"))
    wishes.project_root = std::filesystem::absolute(arguments.text("project-root"));
  return record_and_report(arguments.operands, std::move(wishes));
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .summary = "Record a command and its children, report, and exit as the command did",
      .operands = "[--] COMMAND...",
      .least_operands = 1,
      .operand_style = Command::Operands::kCommand,
      .options = with_report_options(
          {{.name = "project-root",
            .value = "DIR",
            .help =
                "Name source files relative to DIR (default: the build's sources, or the current folder)."}}),
      .examples = {"xraykit run -- ./program input.txt", "xraykit run -o report -- make check",
                   "xraykit run -- meson test -C build --suite unit  # reports in build/xray-report",
                   "xraykit run --baseline main-report --fail-on calls=5% -- ctest --test-dir build"},
      .run = run_main};
}

}  // namespace xraykit
