// What a ctest process has just run, seen from its post-test command or from `xraykit run`.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <vector>

#include "report/test_run.h"
#include "support/words.h"

namespace xraykit {

struct RunningCtest {
  pid_t pid = 0;
  std::filesystem::path recordings;  // The run's folder, laid out as cmake/ctest/NameTests.cmake describes.
  std::filesystem::path source_root;
  double script_time_limit = 0;
};

// One for each time that a test ran.
std::vector<TestRun> tests_run_by_ctest(const RunningCtest& ctest);

struct EndedCtest {
  uint32_t pid = 0;
  std::filesystem::path recordings;
  std::filesystem::path directory;  // Where it ran.
  std::filesystem::file_time_type started;
  Words command;
  std::filesystem::path watcher;
};

// If ctest was stopped on the way it has given no verdicts, and the tests under way are marked interrupted.
std::vector<TestRun> tests_run_by_ctest(const EndedCtest& ctest);

}  // namespace xraykit
