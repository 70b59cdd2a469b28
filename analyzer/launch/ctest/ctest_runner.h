// ctest under `xraykit run`.
#pragma once

#include <memory>

#include "launch/run/conclude.h"
#include "launch/run/runner.h"

namespace xraykit {

// Null unless `command` is ctest on a build directory. The project need not use the switch.
std::unique_ptr<Runner> ctest_runner_for(const Words& command);

// Adds the tests of each ctest, wherever it ran inside `command`, whose post-test command did not hand them
// over: it was interrupted, or has none.
void collect_unreported_ctest_runs(const Words& command, const ChildOutcome& outcome,
                                   const std::filesystem::path& run_folder, FinishedRun& run);

}  // namespace xraykit
