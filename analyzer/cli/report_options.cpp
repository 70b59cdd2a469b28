#include "cli/report_options.h"

#include "diff/gate.h"
#include "support/error.h"
#include "support/output.h"

namespace xraykit {

std::vector<Option> with_gate_options(std::vector<Option> own) {
  own.push_back({.name = "fail-on",
                 .value = "LIMIT",
                 .help =
                     "exit with 1 past calls=N%, cpu=N% or time=N%; min-calls=100 and min-time=10ms set the "
                     "least growth that counts"});
  own.push_back(
      {.name = "ignore-test", .value = "GLOB", .help = "leave these tests out of the gate; may be repeated"});
  own.push_back({.name = "ignore-function", .value = "GLOB", .help = "likewise for functions"});
  return own;
}

std::vector<Option> with_view_and_gate_options(std::vector<Option> own) {
  own = with_gate_options(std::move(own));
  own.push_back({.name = "unfold", .help = "list library functions on their own, not within their callers"});
  own.push_back({.name = "full-names", .help = "shorten no name"});
  own.push_back({.name = "group-templates", .help = "list a template's instantiations as one function"});
  return own;
}

std::vector<Option> with_report_options(std::vector<Option> own) {
  own.push_back({.name = "output",
                 .aliases = {"o"},
                 .value = "DIR",
                 .help = "the report folder (default: xray-report)"});
  own.push_back(
      {.name = "baseline", .value = "DIR", .help = "an earlier report to compare with, or a folder of them"});
  return with_view_and_gate_options(std::move(own));
}

ViewOptions view_of(const Arguments& arguments) {
  return {.unfold = arguments.flag("unfold"),
          .full_names = arguments.flag("full-names"),
          .group = arguments.flag("group-templates")};
}

GateSettings gate_of(const Arguments& arguments) {
  return {arguments.texts("fail-on"), arguments.texts("ignore-test"), arguments.texts("ignore-function")};
}

ReportRequest request_of(const Arguments& arguments) {
  ReportRequest request = {.output = arguments.text("output", "xray-report"),
                           .baseline = arguments.text("baseline"),
                           .gate = gate_of(arguments),
                           .view = view_of(arguments)};
  if (parse_gate(request.gate).is_set() && request.baseline.empty())
    throw Error("--fail-on needs a report to compare with; name one with --baseline");
  return request;
}

int conclude(const ReportResult& result) {
  Output out("-");
  out.write(result.summary);
  out.commit();
  return result.gate_failed ? 1 : 0;
}

}  // namespace xraykit
