// Joins what our wrapper noted with what Meson logged, into the tests of a report.
#pragma once

#include <vector>

#include "launch/meson/test_list.h"
#include "report/test_run.h"

namespace xraykit::meson {

// One entry for each time that a test started, in the project's order.
// A launch that is not in `log` has no verdict.
std::vector<TestRun> gather_results(const TestList& tests, const std::vector<Launch>& launches,
                                    const std::vector<LoggedTest>& log);

}  // namespace xraykit::meson
