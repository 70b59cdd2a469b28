// The commands that meson/switch/meson.build hands to `meson test`.
#include "cli/report_options.h"
#include "launch/meson/hooks.h"

namespace xraykit {
namespace {

int wrap(const Arguments& arguments) {
  return meson::wrap_test(arguments.operands, arguments.text("build"), arguments.text("run"));
}

int report(const Arguments& arguments) {
  ReportRequest request = request_of(arguments);
  request.build_trace = arguments.text("build-trace");
  return meson::report_as_last_test(arguments.text("build"), arguments.operands, std::move(request));
}

const Option kBuild = {.name = "build", .value = "DIR", .help = "The build directory."};

}  // namespace

Command meson_wrap_command() {
  return {.name = "meson-wrap",
          .operands = "-- TEST_COMMAND...",
          .least_operands = 1,
          .operand_style = Command::Operands::kCommand,
          .options = {kBuild, {.name = "run", .value = "DIR", .help = "The folder of an 'xraykit run'."}},
          .run = wrap};
}

Command meson_report_command() {
  return {.name = "meson-report",
          .operands = "-- [TEST_ARGUMENT...]",
          .operand_style = Command::Operands::kCommand,
          .options = with_report_options(
              {kBuild,
               {.name = "wrapped", .help = "Tells 'xraykit run' that the default test setup is ours."},
               {.name = "build-trace", .value = "FILE", .help = "The build's time trace."}}),
          .run = report};
}

}  // namespace xraykit
