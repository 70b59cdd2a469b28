// What a ctest process has just run, seen from its post-test command.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <vector>

#include "report/test_run.h"

namespace xraykit {

// `recordings` is the run's folder, laid out as cmake/ctest/NameTests.cmake describes. Empty if no test ran.
std::vector<TestRun> tests_run_by_ctest(pid_t ctest, const std::filesystem::path& recordings);

}  // namespace xraykit
