#include "launch/meson/hooks.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "launch/meson/results.h"
#include "launch/process.h"
#include "launch/run/conclude.h"
#include "launch/run/supervisor.h"
#include "support/error.h"

namespace xraykit::meson {
namespace {

namespace fs = std::filesystem;

constexpr int kSkipped = 77;

std::string run_name(pid_t meson) { return fmt::format("{}-{}", meson, start_ticks(meson)); }

fs::path own_run_folder(const fs::path& build_directory) {
  return build_directory / "meson-private/xraykit-runs" / run_name(::getppid());
}

// A selection of tests leaves out the last one, so nothing reports on its recordings or deletes them.
void forget_old_runs(const fs::path& runs) {
  constexpr size_t kKept = 3;
  std::error_code gone;
  std::multimap<fs::file_time_type, fs::path> ended;
  for (const fs::path& run : fs::directory_iterator(runs, gone)) {
    const pid_t meson = std::atoi(run.filename().c_str());
    if (meson > 0 && run.filename() != run_name(meson)) ended.emplace(fs::last_write_time(run, gone), run);
  }
  for (; ended.size() > kKept; ended.erase(ended.begin())) fs::remove_all(ended.begin()->second, gone);
}

fs::path join_own_run(const fs::path& build_directory) {
  const fs::path run = own_run_folder(build_directory);
  fs::create_directories(run.parent_path());
  if (::mkdir(run.c_str(), 0700) == 0) forget_old_runs(run.parent_path());
  return run;
}

void drop_suffix(Words& words, const Words& suffix) {
  if (!words.empty() && words.back().starts_with(kGoogleTestOutput)) words.pop_back();
  if (words.size() > suffix.size() && std::equal(suffix.rbegin(), suffix.rend(), words.rbegin()))
    words.resize(words.size() - suffix.size());
}

}  // namespace

int wrap_test(const Words& command, const fs::path& build_directory, fs::path run_folder) {
  if (!is_report_command(command)) {
    try {
      if (run_folder.empty()) run_folder = join_own_run(build_directory);
      ::setenv("XRAYKIT_DIR", note_launch(run_folder, command).c_str(), 1);
    } catch (const std::exception& error) {
      print_notice(fmt::format("this test runs untraced: {}", error.what()));
    }
  }
  return become_or_explain(command);
}

int report_as_last_test(const fs::path& build_directory, const Words& test_arguments, ReportRequest request) {
  const fs::path folder = own_run_folder(build_directory);
  if (!fs::exists(folder)) {
    print_notice(
        "no test was recorded. With a test setup of the project's own, use 'xraykit run -- meson test'.");
    return kSkipped;
  }
  request.output = build_directory / "xray-report";
  const bool within_limits = conclude_run(Reporter::kHook, {std::move(request), {}}, [&](FinishedRun& run) {
    // Out of the way of the next round of --repeat, and of forget_old_runs.
    const fs::path ended = folder.parent_path() / fmt::format("ended-{}", run_name(::getpid()));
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
