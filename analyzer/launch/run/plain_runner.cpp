#include "launch/run/plain_runner.h"

#include <sys/wait.h>
#include <unistd.h>

#include "launch/run/hand_over.h"
#include "report/find_tests.h"

namespace xraykit {

namespace fs = std::filesystem;

void PlainRunner::prepare(ChildCommand& command, const fs::path&) {
  program_ = fs::path(command.words.front()).filename();
  runner_pid_ = static_cast<uint32_t>(::getpid());
}

void PlainRunner::collect(const ChildOutcome& outcome, const fs::path& run_folder, ReportRequest& request) {
  const fs::path recordings = run_folder / kLooseRecordings;
  fs::create_directories(recordings);
  const bool recorded_nothing = fs::is_empty(recordings);
  if (recorded_nothing && !request.tests.empty()) return;

  std::vector<TestRun> tests = find_tests(recordings, request.output, request.notes);
  const bool is_one_test = tests.size() == 1 && request.tests.empty() && tests[0].recordings == recordings;
  for (TestRun& test : tests) {
    if (recorded_nothing) test.name = program_;
    test.timing.runner_pid = runner_pid_;
    test.timing.ended_at = outcome.ended_at;
    test.timing.wait_status = outcome.signal != 0 ? outcome.signal : W_EXITCODE(outcome.exit_status, 0);
    test.timing.interrupted = outcome.interrupted;
    if (is_one_test) test.timing.test_nanoseconds = outcome.ended_at - outcome.started_at;
    // The command's failure does not say which of its tests failed.
    if (outcome.exit_status == 0)
      test.status = TestStatus::kPassed;
    else if (is_one_test)
      test.status = TestStatus::kFailed;
    request.tests.push_back(std::move(test));
  }
}

}  // namespace xraykit
