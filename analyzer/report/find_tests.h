#pragma once

#include <filesystem>
#include <vector>

#include "report/test_run.h"

namespace xraykit {

// The tests in a folder that no runner describes: one for each subfolder, and one for the loose files,
// named after the programs that wrote them. `input` may also be one file. There is always at least one.
std::vector<TestRun> find_tests(const std::filesystem::path& input, const std::filesystem::path& report,
                                Notes& notes);

}  // namespace xraykit
