// The end of a test run, alike for `xraykit run` and for the hooks in ctest and Meson.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "report/test_run.h"

namespace xraykit {

struct FinishedRun {
  ReportRequest request;
  std::vector<std::filesystem::path> folders;  // They hold its recordings, and nothing else.
};

enum class Reporter : uint8_t {
  kHook,  // Under `xraykit run`, leaves the report to that.
  kRun,
};

// Has `gather` complete the run, reports on it if it has tests, prints the summary on stderr and deletes the
// recordings. An error keeps them, and is printed. Only a gate may fail a test run, so this returns false
// just for one that was crossed or could not be checked.
bool conclude_run(Reporter reporter, FinishedRun run, const std::function<void(FinishedRun&)>& gather);

// Takes what a build directory was configured with, where `request` has nothing of its own.
void fill_in_settings(ReportRequest& request, const ReportRequest& configured);

}  // namespace xraykit
