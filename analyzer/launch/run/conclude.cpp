#include "launch/run/conclude.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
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

// Returns whether the run may pass all the same.
bool give_up(const FinishedRun& run, std::string_view cause) {
  print_notice(fmt::format("no report was made: {}", cause));
  std::error_code unreadable;
  for (const fs::path& folder : run.folders)
    if (fs::exists(folder, unreadable))
      print_notice(fmt::format("the recordings are kept in '{}'", folder.native()));
  return run.request.gate.limits.empty();
}

bool gather_and_report(Reporter reporter, FinishedRun& run, const std::function<void(FinishedRun&)>& gather) {
  try {
    gather(run);
    note_losses(run);
    for (const fs::path& folder : run.folders) stop_watcher(folder / kWatcherFolder);
    return report(reporter, run);
  } catch (const std::exception& error) {
    return give_up(run, error.what());
  }
}

}  // namespace

// In a child, so that not even the kernel's killer of large processes can turn a green run red.
bool conclude_run(Reporter reporter, FinishedRun run, const std::function<void(FinishedRun&)>& gather) {
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the limit then fails, with a cause to print.
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = ::fork();
  if (child < 0) return gather_and_report(reporter, run, gather);
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::_exit(gather_and_report(reporter, run, gather) ? 0 : 1);
  }
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (WIFEXITED(status)) return status == 0;
  return give_up(run, fmt::format("the analyzer died ({})", ::strsignal(WTERMSIG(status))));
}

void fill_in_settings(ReportRequest& request, const ReportRequest& configured) {
  if (request.project_root.empty()) request.project_root = configured.project_root;
  if (request.build_trace.empty()) request.build_trace = configured.build_trace;
  if (request.baseline.empty()) request.baseline = configured.baseline;
  if (request.gate.limits.empty()) request.gate.limits = configured.gate.limits;
  request.gate.ignored_tests += configured.gate.ignored_tests;
  request.gate.ignored_functions += configured.gate.ignored_functions;
}

}  // namespace xraykit
