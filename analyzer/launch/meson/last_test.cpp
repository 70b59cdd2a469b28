#include "launch/meson/last_test.h"

#include <unistd.h>

#include <algorithm>

#include "launch/meson/results.h"
#include "launch/meson/run_folder.h"
#include "launch/process.h"
#include "launch/run/conclude.h"
#include "support/error.h"

namespace xraykit::meson {
namespace {

namespace fs = std::filesystem;

constexpr int kSkipped = 77;

void drop_suffix(Words& words, const Words& suffix) {
  if (!words.empty() && words.back().starts_with(kGoogleTestOutput)) words.pop_back();
  if (words.size() > suffix.size() && std::equal(suffix.rbegin(), suffix.rend(), words.rbegin()))
    words.resize(words.size() - suffix.size());
}

}  // namespace

int report_as_last_test(const fs::path& build_directory, const Words& test_arguments, ReportRequest request) {
  const fs::path folder = own_run_folder(build_directory);
  if (!fs::exists(folder)) {
    print_notice(
        "no test was recorded. With a test setup of the project's own, use 'xraykit run -- meson test'.");
    return kSkipped;
  }
  request.output = build_directory / "xray-report";
  const bool within_limits = conclude_run(Reporter::kHook, {std::move(request), {}}, [&](FinishedRun& run) {
    // Out of the way of the next round of --repeat, and of the clearing of old runs.
    const fs::path ended = folder.parent_path() / ("ended-" + process_identity(::getpid()));
    fs::rename(folder, ended);
    run.folders = {ended};
    std::vector<Launch> launches = read_launches(ended);
    for (Launch& launch : launches) drop_suffix(launch.invocation.command, test_arguments);
    run.request.tests =
        gather_results(TestList(read_tests(build_directory, false), own_environment()), launches, {});
    run.request.project_root = read_source_directory(build_directory);
  });
  return within_limits ? 0 : 1;
}

}  // namespace xraykit::meson
