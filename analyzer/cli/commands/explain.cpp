#include "explain/explain.h"

#include "cli/report_options.h"
#include "cli/trace_options.h"
#include "explain/writers.h"
#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

// A case may be named without its binary, if only one has it.
std::string test_named(const std::string& name, const ReportFolder& report) {
  std::vector<std::string> names, ending_so;
  for (const Test& test : report.index().tests) {
    if (test.name == name) return name;
    if (test.name == test.case_of + "/" + name && !std::ranges::contains(ending_so, test.name))
      ending_so.push_back(test.name);
    names.push_back(test.name);
  }
  if (ending_so.size() == 1) return ending_so.front();
  throw Error("'{}' has no test '{}'.{}", printable(report.path().native()), printable(name),
              ending_so.empty() ? suggestion(name, names)
                                : " Several binaries have such a case; name one as TEST/CASE.");
}

int explain_main(const Arguments& arguments) {
  const ReportFolder report(arguments.operands[0]);
  std::vector<ReportFolder> baselines;
  for (const Arguments::Given& given : arguments.all("baseline"))
    std::ranges::move(open_reports(given.value), std::back_inserter(baselines));
  const std::filesystem::path extension = std::filesystem::path(arguments.text("output")).extension();
  const std::string format = arguments.has("format") ? arguments.text("format")
                             : extension == ".md"    ? "markdown"
                             : extension == ".json"  ? "json"
                                                     : "text";
  // A job summary on GitHub may hold 1 MiB.
  constexpr uint64_t kMostInMarkdown = 25;
  const Explanations explanations =
      explain(report, baselines,
              {.test = arguments.operands.size() > 1 ? test_named(arguments.operands[1], report) : "",
               .most = arguments.positive("top", format == "markdown" ? kMostInMarkdown : SIZE_MAX),
               .source_root = arguments.text("sources")});
  const ViewOptions view = {.unfold = arguments.flag("unfold"), .full_names = arguments.flag("full-names")};
  Output out(output_path(arguments, {report.path()}));
  out.write(format == "json"
                ? explanations_json(explanations).text + "\n"
                : (format == "markdown" ? explanations_markdown : explanations_text)(explanations, view));
  out.commit();
  return 0;
}

}  // namespace

Command explain_command() {
  return {
      .name = "explain",
      .summary = "Say why a test failed: how it ended, where, and what came before",
      .operands = "REPORT [TEST]",
      .least_operands = 1,
      .most_operands = 2,
      .options =
          {{.name = "baseline", .value = "DIR", .help = "a report in which the test passed; may be repeated"},
           {.name = "format",
            .aliases = {"f"},
            .value = "FORMAT",
            .help = "an output named .md or .json needs no format",
            .choices = {"text", "markdown", "json"}},
           {.name = "output", .aliases = {"o"}, .value = "FILE", .help = "write to FILE, not to stdout"},
           {.name = "sources", .value = "DIR", .help = "quote source lines from the project in DIR"},
           {.name = "top", .value = "N", .help = "explain at most N tests (default: all, or 25 in Markdown)"},
           {.name = "unfold", .help = "show every library frame, and all the last calls"},
           {.name = "full-names", .help = "shorten no name"}},
      .examples = {"xraykit explain build/xray-report",
                   "xraykit explain build/xray-report unit/Parser.Empty --sources .",
                   "xraykit explain xray-report --baseline main-report --format=markdown"},
      .run = explain_main};
}

}  // namespace xraykit
