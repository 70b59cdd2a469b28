#include "cli/report_options.h"
#include "launch/meson/last_test.h"

namespace xraykit {
namespace {

int report(const Arguments& arguments) {
  ReportRequest request = request_of(arguments);
  request.build_trace = arguments.text("build-trace");
  return meson::report_as_last_test(arguments.text("build"), arguments.operands, std::move(request));
}

int await(const Arguments& arguments) {
  meson::report_when_meson_ends(arguments.operands[0], std::stoi(arguments.operands[1]));
  return 0;
}

}  // namespace

// What the wrapper of a run's first test starts.
Command meson_await_command() {
  return {.name = "meson-await",
          .operands = "BUILD MESON_PID",
          .least_operands = 2,
          .most_operands = 2,
          .run = await};
}

// The last test that meson/switch/meson.build adds.
Command meson_report_command() {
  return {.name = "meson-report",
          .operands = "-- [TEST_ARGUMENT...]",
          .operand_style = Command::Operands::kCommand,
          .options = with_report_options(
              {{.name = "build", .value = "DIR", .help = "The build directory."},
               {.name = "wrapped", .help = "Tells 'xraykit run' that the default test setup is ours."},
               {.name = "build-trace", .value = "FILE", .help = "The build's time trace."}}),
          .run = report};
}

}  // namespace xraykit
