#include "report/merge.h"

#include "cli/report_options.h"

namespace xraykit {
namespace {

int merge_main(const Arguments& arguments) {
  const std::vector<std::filesystem::path> reports(arguments.operands.begin(), arguments.operands.end());
  return conclude(merge_reports(reports, request_of(arguments)));
}

}  // namespace

Command merge_command() {
  return {.name = "merge",
          .summary = "Join the reports of shards or machines",
          .operands = "REPORT...",
          .least_operands = 1,
          .options = with_report_options({}),
          .examples = {"xraykit merge shards/* -o xray-report",
                       "xraykit merge shards/* -o xray-report --baseline main-report --fail-on calls=5%"},
          .run = merge_main};
}

}  // namespace xraykit
