#include <unistd.h>

#include "cli/command.h"
#include "launch/ctest/ctest_run.h"
#include "support/error.h"

namespace xraykit {
namespace {

// Returns whether the run is within its limits.
bool report(const Arguments& arguments, const std::filesystem::path& recordings) {
  ReportRequest request{.tests = tests_run_by_ctest(getppid(), recordings),
                        .output = arguments.text("output"),
                        .project_root = arguments.text("root"),
                        .baseline = arguments.text("baseline")};
  // Old versions of ctest run this after merely listing the tests.
  if (request.tests.empty()) return true;
  if (std::filesystem::exists(arguments.text("build-trace")))
    request.build_trace = arguments.text("build-trace");
  for (const Arguments::Given& limit : arguments.all("fail-on")) request.fail_on.push_back(limit.value);

  const ReportResult result = make_report(request);
  fmt::print(stderr, "\n{}", result.summary);
  std::error_code still_being_written;
  remove_all(recordings, still_being_written);
  return !result.gate_failed;
}

// Any status but 0 fails the test run, so that takes a gate: one that was crossed, or that could not be
// checked.
int run(const Arguments& arguments) {
  const std::filesystem::path recordings = arguments.operands.front();
  try {
    return report(arguments, recordings) ? 0 : 1;
  } catch (const std::exception& error) {
    print_notice(fmt::format("no report was made: {}", error.what()));
    std::error_code unreadable;
    if (exists(recordings, unreadable))
      print_notice(fmt::format("the recordings are kept in '{}'", recordings.string()));
    return arguments.has("fail-on") ? 1 : 0;
  }
}

}  // namespace

// ctest's post-test command, which cmake/parts/CTest.cmake puts together.
Command after_ctest_command() {
  return {.name = "after-ctest",
          .operands = "RECORDINGS",
          .least_operands = 1,
          .most_operands = 1,
          .options = {{.name = "output", .value = "DIR", .help = "The report folder"},
                      {.name = "root", .value = "DIR", .help = "The project's source folder"},
                      {.name = "build-trace", .value = "FILE", .help = "The build's time trace"},
                      {.name = "baseline", .value = "DIR", .help = "A report to compare with"},
                      {.name = "fail-on", .value = "LIMIT", .help = "Fail the run past this change"}},
          .run = run};
}

}  // namespace xraykit
