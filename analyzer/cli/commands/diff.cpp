#include "cli/report_options.h"
#include "cli/trace_options.h"
#include "diff/write/writers.h"
#include "support/error.h"

namespace xraykit {
namespace {

// An output's extension chooses the format unless --format does.
std::string diff_format_of(const Arguments& arguments) {
  const std::filesystem::path extension = std::filesystem::path(arguments.text("output")).extension();
  if (arguments.has("format")) return arguments.text("format");
  return extension == ".md"     ? "markdown"
         : extension == ".json" ? "json"
         : extension == ".svg"  ? "flame"
                                : "text";
}

int diff_main(const Arguments& arguments) {
  const int64_t top = arguments.integer("top", kDefaultDiffRows);
  if (top < 0) throw Error("--top takes a number of rows, or 0 for all");
  const size_t rows = top == 0 ? SIZE_MAX : static_cast<size_t>(top);
  const ViewOptions view = view_of(arguments);
  const Gate gate = parse_gate(gate_of(arguments));
  std::vector<ReportFolder> before;
  for (const std::string& operand : std::span(arguments.operands).first(arguments.operands.size() - 1))
    std::ranges::move(open_reports(operand), std::back_inserter(before));
  const ReportFolder after(arguments.operands.back());
  const Comparison comparison = compare_reports(before, after, gate, view);

  const std::string format = diff_format_of(arguments);
  std::vector<std::filesystem::path> inputs = {after.path()};
  for (const ReportFolder& baseline : before) inputs.push_back(baseline.path());
  Output out(output_path(arguments, inputs));
  if (format == "json")
    write_diff_json(comparison, out);
  else if (format == "flame")
    write_diff_flame_graph(comparison, view, out);
  else
    out.write((format == "markdown" ? diff_markdown : diff_text)(comparison, view, rows));
  out.commit();
  if (comparison.breaches.empty()) return 0;
  print_notice(
      fmt::format("{} past the limit ({})", counted(comparison.breaches.size(), "figure"), gate.limits()));
  return 1;
}

}  // namespace

Command diff_command() {
  return {
      .name = "diff",
      .summary = "Compare a report with earlier ones: what got slower or is called more",
      .operands = "OLD... NEW",
      .least_operands = 2,
      .options = with_view_and_gate_options(
          {{.name = "format",
            .aliases = {"f"},
            .value = "FORMAT",
            .help = "flame is a differential flame graph in SVG; an output named .md, .json or .svg "
                    "needs no format",
            .choices = {"text", "markdown", "json", "flame"}},
           {.name = "output", .aliases = {"o"}, .value = "FILE", .help = "write to FILE, not to stdout"},
           {.name = "top", .value = "N", .help = "rows in each table (default: 15; 0 for all)"}}),
      .examples = {"xraykit diff build/xray-report.previous build/xray-report",
                   "xraykit diff main-report xray-report --fail-on calls=5% --format=markdown",
                   "xraykit diff baselines xray-report --fail-on calls=5%,cpu=25% --ignore-test 'stress*'",
                   "xraykit diff main-report xray-report -o diff.svg"},
      .run = diff_main,
      .error_status = 2};
}

}  // namespace xraykit
