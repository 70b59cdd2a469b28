#include "launch/ctest/ctest_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <set>

#include "launch/ctest/declared_tests.h"
#include "launch/ctest/own_options.h"
#include "launch/ctest/rounds.h"
#include "launch/ctest/test_log.h"
#include "launch/ctest/time_limit.h"
#include "launch/process.h"
#include "launch/watcher/watcher.h"
#include "support/mapped_file.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

struct Log {
  fs::path readable;
  fs::path path;
  fs::file_time_type lists_since;  // ctest leaves an earlier run's lists in place.

  TestList list(std::string_view kind) const {
    const std::string name = path.filename();
    const std::string stem = name.substr(0, name.find(".log"));
    const std::string dashboard_tag = stem.substr(std::min(stem.find('_'), stem.size()));
    const fs::path file = path.parent_path() / fmt::format("LastTests{}{}.log", kind, dashboard_tag);
    if (!exists(file) || last_write_time(file) < lists_since) return TestList();
    return TestList(MappedFile(file).bytes());
  }
};

bool is_test_log(const fs::path& path) {
  const std::string name = path.filename();
  return (name.starts_with("LastTest") || name.starts_with("LastDynamicAnalysis")) &&
         !name.starts_with("LastTests");
}

bool is_unfinished(const fs::path& log) { return log.filename().native().contains(".log.tmp"); }

// Going by what ctest has open, and not by name, keeps two runs at once apart. A nested ctest inherits the
// outer one's log too. Descriptors are listed in rising order, and its own is later.
std::optional<Log> find_open_log(const fs::path& process) {
  std::optional<Log> own;
  std::error_code ignored;
  for (const fs::path& descriptor : fs::directory_iterator(process / "fd", ignored))
    if (const fs::path path = read_symlink(descriptor, ignored); is_test_log(path) && is_unfinished(path))
      own = {descriptor, path, last_write_time(descriptor)};
  return own;
}

std::optional<Log> find_log_of(const EndedCtest& ctest) {
  std::optional<Log> newest;
  std::error_code absent;
  for (const fs::path& path : fs::directory_iterator(ctest.directory / "Testing/Temporary", absent)) {
    if (is_test_log(path) &&
        last_write_time(path) >= (newest ? last_write_time(newest->path) : ctest.started))
      newest = {path, path, ctest.started};
  }
  return newest;
}

// What is known of the run as a whole.
struct Circumstances {
  uint32_t ctest_pid = 0;
  fs::path watcher;
  double default_time_limit = 0;
  bool was_stopped = false;  // By --stop-time.
  TestList failed, skipped;  // Each by the last round of a test.
};

struct Execution {
  LoggedTest logged;
  DeclaredTest declared;
};

TestRun judge(const Execution& execution, bool is_last_round, const Circumstances& run) {
  constexpr uint64_t kStepOfLog = 10'000'000;
  const LoggedTest& logged = execution.logged;
  const bool failed = is_last_round ? run.failed.contains(logged) : logged.failed;
  TestRun test = {.name = execution.declared.name,
                  .status = failed                                          ? TestStatus::kFailed
                            : is_last_round && run.skipped.contains(logged) ? TestStatus::kSkipped
                                                                            : TestStatus::kPassed,
                  .retried = failed && !is_last_round,
                  .is_fixture = execution.declared.is_fixture,
                  .provides = execution.declared.provides,
                  .needs = execution.declared.needs,
                  .timing = {.test_nanoseconds = static_cast<uint64_t>(logged.seconds * 1e9),
                             .step_nanoseconds = kStepOfLog,
                             .runner_pid = run.ctest_pid},
                  .recordings = execution.declared.recordings};
  if (failed && !logged.failed)
    test.notes.add({std::string(kNotRunKey),
                    "ctest did not run it" + (logged.line_before.empty() ? "" : ". " + logged.line_before)});
  return test;
}

// One round for each execution. Where some recorded nothing, those that failed are the likeliest.
std::vector<Round> match_rounds(std::vector<Round> found, const std::vector<Execution>& executions) {
  for (; found.size() > executions.size(); found.pop_back())
    std::ranges::copy(found.back().files, std::back_inserter(found.end()[-2].files));
  for (size_t index = 0; index < executions.size() && found.size() < executions.size(); ++index)
    if (executions[index].logged.failed && index <= found.size())
      found.emplace(found.begin() + static_cast<ptrdiff_t>(index));
  found.resize(executions.size());
  return found;
}

// For executions that recorded into one folder, in the order of the log.
void add_executions(std::vector<TestRun>& tests, const std::vector<Execution>& executions,
                    const Circumstances& run) {
  const bool is_plain = executions.size() == 1 && !executions.front().logged.failed;
  const std::vector<Round> found =
      is_plain ? std::vector<Round>() : find_rounds(executions.front().declared.recordings, run.ctest_pid);
  const std::vector<Round> rounds = match_rounds(found, executions);
  std::map<uint64_t, size_t> last_by_number;
  for (size_t index = 0; index < executions.size(); ++index)
    last_by_number[executions[index].logged.number] = index;

  for (size_t index = 0; index < executions.size(); ++index) {
    const auto& [logged, declared] = executions[index];
    const Round& round = rounds[index];
    TestRun& test = tests.emplace_back(judge(executions[index], last_by_number[logged.number] == index, run));
    const std::optional<int> status = round.exited ? 0 : wait_status_of(run.watcher, round.test_pid);
    if (!round.exited) test.timing.wait_status = status.value_or(-1);
    test.timing.timed_out =
        logged.failed && (timed_out(declared, run.default_time_limit, logged.seconds, status) ||
                          (run.was_stopped && may_have_been_killed(status)));
    if (executions.size() == 1) continue;
    test.files = round.files;
    if (round.files.empty()) test.recordings.clear();
    if (!found.empty() && found.size() != executions.size())
      test.notes.add({"rounds_uncertain",
                      "some rounds of this test recorded nothing, or could not be told apart, "
                      "so calls may be shown in the wrong round"});
  }
}

std::vector<TestRun> logged_tests(const Log& log, const DeclaredTests& declared, Circumstances run) {
  run.failed = log.list("Failed");
  run.skipped = log.list("Disabled");
  std::map<fs::path, std::vector<Execution>> by_folder;
  for (LoggedTest& logged : parse_test_log(MappedFile(log.readable).bytes())) {
    DeclaredTest test = declared.find(logged);
    std::vector<Execution>& executions = by_folder[test.recordings];
    executions.push_back({std::move(logged), std::move(test)});
  }
  std::vector<TestRun> tests;
  for (const auto& [folder, executions] : by_folder) add_executions(tests, executions, run);
  std::ranges::stable_sort(tests, {}, &TestRun::name);
  return tests;
}

// The tests that recorded and are not in the log: ctest was interrupted, or another has taken its log.
std::vector<TestRun> unlogged_tests(const std::vector<TestRun>& logged, const DeclaredTests& declared) {
  std::set<fs::path> claimed;
  for (const TestRun& test : logged) claimed.insert(test.recordings);
  std::vector<TestRun> tests;
  std::error_code absent;
  for (const DeclaredTest& test : declared.all())
    if (claimed.insert(test.recordings).second && exists(test.recordings, absent))
      tests.push_back({.name = test.name, .recordings = test.recordings});
  return tests;
}

}  // namespace

std::vector<TestRun> tests_run_by_ctest(const RunningCtest& ctest) {
  const fs::path process = fmt::format("/proc/{}", ctest.pid);
  const char* started_in = std::getenv("PWD");  // ctest has changed directory since.
  const fs::path sources[] = {started_in != nullptr ? started_in : "", ctest.source_root};
  const Words command = without_test_arguments(started_with(ctest.pid, "cmdline"));
  const double limit = default_time_limit(command, process / "cwd", sources);
  const Circumstances run = {
      .ctest_pid = static_cast<uint32_t>(ctest.pid),
      .watcher = inherited_watcher(),
      .default_time_limit = ctest.script_time_limit > 0 ? ctest.script_time_limit : limit,
      .was_stopped = has_passed_stop_time(command)};
  const DeclaredTests declared(ctest.recordings);
  std::vector<TestRun> tests;
  if (const auto log = find_open_log(process)) tests = logged_tests(*log, declared, run);
  for (TestRun& test : unlogged_tests(tests, declared)) {
    test.notes.add({"unlogged", "ctest's log does not list this test, so its verdict is unknown"});
    test.timing.runner_pid = run.ctest_pid;
    tests.push_back(std::move(test));
  }
  return tests;
}

std::vector<TestRun> tests_run_by_ctest(const EndedCtest& ctest) {
  const fs::path sources[] = {fs::current_path()};
  const DeclaredTests declared(ctest.recordings);
  std::vector<TestRun> tests;
  if (const auto log = find_log_of(ctest)) {
    tests =
        logged_tests(*log, declared,
                     {ctest.pid, ctest.watcher, default_time_limit(ctest.command, ctest.directory, sources),
                      has_passed_stop_time(ctest.command)});
    for (TestRun& test : tests)
      if (is_unfinished(log->path)) test.status = TestStatus::kUnknown;
  }
  for (TestRun& test : unlogged_tests(tests, declared))
    tests.emplace_back(std::move(test)).timing.interrupted = true;
  return tests;
}

}  // namespace xraykit
