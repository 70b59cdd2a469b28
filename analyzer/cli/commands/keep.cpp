#include "cli/command.h"
#include "report/kept_reports.h"
#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

int keep_main(const Arguments& arguments) {
  constexpr uint64_t kUsualNumber = 5;
  const auto kept =
      keep_report(arguments.operands[0], arguments.operands[1], arguments.positive("last", kUsualNumber));
  print_notice(fmt::format("kept as '{}'", printable(kept.native())));
  return 0;
}

}  // namespace

Command keep_command() {
  return {.name = "keep",
          .summary = "Add a report to a folder of the last few, which then serves as a baseline",
          .operands = "REPORT DIR",
          .least_operands = 2,
          .most_operands = 2,
          .options = {{.name = "last", .value = "N", .help = "how many to keep (default: 5)"}},
          .examples = {"xraykit keep build/xray-report baselines"},
          .run = keep_main};
}

}  // namespace xraykit
