#include "build_trace/build_trace.h"

#include "analysis/timeline.h"
#include "build_trace/write/writers.h"
#include "cli/trace_options.h"
#include "write/time_trace.h"

namespace xraykit {
namespace {

constexpr uint64_t kPlacesInText = 10;
constexpr uint64_t kPlacesInJson = 100;
constexpr uint64_t kRoomForTotals = 2000;

int build_trace_main(const Arguments& arguments) {
  const bool json = arguments.text("format") == "json";
  const std::filesystem::path directory = arguments.operands.front();
  const BuildTraceRequest request = {
      .directory = directory,
      .project_root =
          arguments.text("project-root", std::filesystem::weakly_canonical(directory / "..").native()),
      .places = arguments.positive("top", json ? kPlacesInJson : kPlacesInText),
      .timeline = arguments.text("output"),
      .granularity_ns = arguments.has("granularity") ? arguments.nanoseconds("granularity", 0)
                                                     : granularity_from_environment(),
      .most_spans = arguments.positive("budget", kViewerLimits.max_events - kRoomForTotals)};
  const BuildSummary summary = trace_build(request);
  if (!arguments.flag("quiet") && request.timeline != "-") {
    Output out("-");
    if (json)
      write_build_summary_json(summary, out);
    else
      write_build_summary_text(summary, request.places, arguments.flag("full-names"), out);
    out.commit();
  }
  print_notes(summary.notes);
  return 0;
}

}  // namespace

Command build_trace_command() {
  return {
      .name = "build-trace",
      .summary = "Summarise and merge the compiler's time traces",
      .operands = "BUILD_DIR",
      .least_operands = 1,
      .most_operands = 1,
      .options =
          {
              {"output", {"o"}, "FILE", "Also write the merged timeline, compressed if FILE ends in .gz."},
              {"format", {}, "FORMAT", "The summary's format.", {"text", "json"}},
              {"quiet", {"q"}, "", "Print no summary."},
              {"top", {}, "N", "Rows in each list (default: 10 in text, 100 in JSON)."},
              {"full-names", {}, "", "Do not cut long names."},
              {"project-root", {}, "DIR", "Name files relative to DIR (default: the parent of BUILD_DIR)."},
              {"granularity",
               {},
               "TIME",
               "The timeline's shortest span (default: XRAYKIT_TIME_TRACE_GRANULARITY, or 500 us)."},
              {"budget", {}, "N", "Keep the timeline's N longest spans (default: what viewers can open)."},
          },
      .examples = {"xraykit build-trace build", "xraykit build-trace build -o build.json.gz --format=json"},
      .run = build_trace_main,
  };
}

}  // namespace xraykit
