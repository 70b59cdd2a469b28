#include "launch/ctest/ctest_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>
#include <utility>

#include "launch/ctest/test_log.h"
#include "launch/watcher/watcher.h"
#include "support/mapped_file.h"

// From libiberty, which does not install this header.
extern "C" void* md5_buffer(const char* buffer, size_t size, void* digest);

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

bool is_unfinished(const fs::path& log) {
  return log.filename().native().find(".log.tmp") != std::string::npos;
}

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

Words command_of(const fs::path& process) {
  std::ifstream command_line(process / "cmdline");
  Words words;
  for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);
  return words;
}

// The seconds after `--timeout`, or 0.
double default_time_limit(const Words& command) {
  std::string_view previous;
  for (const std::string& word : command) {
    if (std::exchange(previous, word) == "--timeout") return std::atof(word.c_str());
    if (word.starts_with("--timeout=")) return std::atof(word.substr(word.find('=') + 1).c_str());
  }
  return 0;
}

struct Folder {
  fs::path path;
  double time_limit = 0;
};

// The run's folders, which tests claim by name.
class Folders {
 public:
  Folders(const fs::path& run, double default_limit) : run_(run), default_limit_(default_limit) {
    std::error_code absent;
    for (const fs::path& path : fs::directory_iterator(run, absent)) {
      const std::string name = path.filename();
      const size_t plus = name.find('+');
      const double limit = plus != std::string::npos ? std::atof(name.c_str() + plus + 1) : default_limit;
      if (name != "named" && !name.starts_with(kWatcherFolder))
        unclaimed_[name.substr(0, plus)] = {path, limit};
    }
  }

  Folder claim(const std::string& test) {
    std::array<unsigned char, 16> digest{};
    md5_buffer(test.data(), test.size(), digest.data());
    const std::string hash = fmt::format("{:02x}", fmt::join(digest, ""));
    if (auto entry = unclaimed_.extract(hash)) return entry.mapped();
    const fs::path discovered = fmt::format("{}/named/{}/recordings", run_.string(), test);
    std::error_code absent;
    return {exists(discovered, absent) ? discovered : run_ / hash, default_limit_};
  }

  const std::map<std::string, Folder>& unclaimed() const { return unclaimed_; }

 private:
  fs::path run_;
  double default_limit_;
  std::map<std::string, Folder> unclaimed_;
};

// Everything that ran under one name: the last execution of each test that has it.
struct Namesakes {
  std::map<uint64_t, LoggedTest> by_number;
  size_t executions = 0;
};

TestRun describe(const Namesakes& namesakes, const TestList& failed, const TestList& skipped,
                 Folders& folders) {
  const std::string& name = namesakes.by_number.begin()->second.name;
  const Folder folder = folders.claim(name);
  TestRun run{.name = name, .status = TestStatus::kSkipped, .recordings = folder.path};
  double seconds = 0;
  for (const auto& [number, test] : namesakes.by_number) {
    seconds = std::max(seconds, test.seconds);
    if (failed.contains(test)) {
      run.status = TestStatus::kFailed;
      // ctest's timer and its stopwatch do not start together, so a timeout may be logged as a little less.
      const double slack = std::min(folder.time_limit / 5, 0.25);
      run.timing.timed_out |= folder.time_limit > 0 && test.seconds + slack >= folder.time_limit;
    } else if (!skipped.contains(test) && run.status == TestStatus::kSkipped) {
      run.status = TestStatus::kPassed;
    }
  }
  run.timing.test_nanoseconds = static_cast<uint64_t>(seconds * 1e9);
  if (namesakes.by_number.size() > 1)
    run.notes.add(
        {"shared_name", "tests have this name, and are reported as one", namesakes.by_number.size()});
  else if (namesakes.executions > 1)
    run.notes.add({"repeated", "runs of this test are added up", namesakes.executions});
  return run;
}

std::vector<TestRun> logged_tests(const Log& log, Folders& folders) {
  std::map<std::string, Namesakes> by_name;
  for (const LoggedTest& test : parse_test_log(MappedFile(log.readable).bytes())) {
    Namesakes& namesakes = by_name[test.name];
    namesakes.by_number[test.number] = test;
    ++namesakes.executions;
  }
  const TestList failed = log.list("Failed"), skipped = log.list("Disabled");
  std::vector<TestRun> tests;
  for (const auto& [name, namesakes] : by_name)
    tests.push_back(describe(namesakes, failed, skipped, folders));
  return tests;
}

void add_unnamed(std::vector<TestRun>& tests, const Folders& folders) {
  for (const auto& [hash, folder] : folders.unclaimed()) {
    TestRun& test = tests.emplace_back(TestRun{.name = "unnamed test " + hash, .recordings = folder.path});
    test.notes.add({"unnamed", "ctest's log does not list this test, so its name and verdict are unknown"});
  }
}

}  // namespace

std::vector<TestRun> tests_run_by_ctest(pid_t ctest, const fs::path& recordings) {
  const fs::path process = fmt::format("/proc/{}", ctest);
  Folders folders(recordings, default_time_limit(command_of(process)));
  std::vector<TestRun> tests;
  if (const auto log = find_open_log(process)) tests = logged_tests(*log, folders);
  add_unnamed(tests, folders);
  for (TestRun& test : tests) test.timing.runner_pid = static_cast<uint32_t>(ctest);
  return tests;
}

std::vector<TestRun> tests_run_by_ctest(const EndedCtest& ctest) {
  Folders folders(ctest.recordings, default_time_limit(ctest.command));
  std::vector<TestRun> tests;
  if (const auto log = find_log_of(ctest)) {
    tests = logged_tests(*log, folders);
    for (TestRun& test : tests)
      if (is_unfinished(log->path)) test.status = TestStatus::kUnknown;
  }
  for (const std::string& name : ctest.test_names) {
    const size_t before = folders.unclaimed().size();
    const Folder folder = folders.claim(name);
    if (folders.unclaimed().size() < before)
      tests.push_back({.name = name, .timing = {.interrupted = true}, .recordings = folder.path});
  }
  add_unnamed(tests, folders);
  return tests;
}

}  // namespace xraykit
