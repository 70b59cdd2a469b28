#include "launch/run/conclude.h"

#include <cstdio>
#include <set>

#include "launch/run/hand_over.h"
#include "launch/watcher/watcher.h"
#include "support/error.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

void delete_recordings(const FinishedRun& run) {
  std::error_code still_being_written;
  for (const fs::path& folder : run.folders) fs::remove_all(folder, still_being_written);
}

void note_losses(FinishedRun& run) {
  std::vector<fs::path> watchers = {inherited_watcher()};
  for (const fs::path& folder : run.folders) watchers.push_back(folder / kWatcherFolder);
  std::set<fs::path> losers;
  for (const fs::path& watcher : watchers)
    for (fs::path folder : watcher.empty() ? std::vector<fs::path>() : folders_with_losses(watcher))
      for (folder = folder.lexically_normal(); folder.has_relative_path(); folder = folder.parent_path())
        losers.insert(folder);
  for (TestRun& test : run.request.tests)
    if (losers.contains(test.recordings.lexically_normal()))
      test.notes.add({"process_lost",
                      "a process could not make its recording, so its calls are missing; let it write to "
                      "XRAYKIT_DIR and open one more file",
                      0, true});
}

bool report(Reporter reporter, FinishedRun& run) {
  if (run.request.tests.empty()) {
    delete_recordings(run);
    return true;
  }
  if (reporter == Reporter::kHook && hand_over(run)) return true;
  std::error_code absent;
  if (!fs::exists(run.request.build_trace, absent))
    run.request.build_trace.clear();  // After a partial build.

  const ReportResult result = make_report(run.request);
  std::fputs(('\n' + result.summary).c_str(), stderr);
  // One `xraykit run` inside another: both were asked for a report.
  if (!hand_over({{.tests = run.request.tests}, run.folders})) delete_recordings(run);
  return !result.gate_failed;
}

}  // namespace

bool conclude_run(Reporter reporter, FinishedRun run, const std::function<void(FinishedRun&)>& gather) {
  try {
    gather(run);
    note_losses(run);
    for (const fs::path& folder : run.folders) stop_watcher(folder / kWatcherFolder);
    return report(reporter, run);
  } catch (const std::exception& error) {
    print_notice(fmt::format("no report was made: {}", error.what()));
    std::error_code unreadable;
    for (const fs::path& folder : run.folders)
      if (fs::exists(folder, unreadable))
        print_notice(fmt::format("the recordings are kept in '{}'", folder.native()));
    return run.request.fail_on.empty();
  }
}

void fill_in_settings(ReportRequest& request, const ReportRequest& configured) {
  if (request.project_root.empty()) request.project_root = configured.project_root;
  if (request.build_trace.empty()) request.build_trace = configured.build_trace;
  if (request.baseline.empty()) request.baseline = configured.baseline;
  if (request.fail_on.empty()) request.fail_on = configured.fail_on;
}

}  // namespace xraykit
