// What a ctest process has just run, seen from its post-test command or from `xraykit run`.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <vector>

#include "launch/cc/words.h"
#include "report/test_run.h"

namespace xraykit {

// `recordings` is the run's folder, laid out as cmake/ctest/NameTests.cmake describes. Empty if no test ran.
std::vector<TestRun> tests_run_by_ctest(pid_t ctest, const std::filesystem::path& recordings);

struct EndedCtest {
  std::filesystem::path recordings;
  std::filesystem::path directory;  // Where it ran.
  std::filesystem::file_time_type started;
  Words command;
  Words test_names;  // Of all that it might have run.
};

// If ctest was stopped on the way it has given no verdicts, and the tests under way are marked interrupted.
std::vector<TestRun> tests_run_by_ctest(const EndedCtest& ctest);

}  // namespace xraykit
