// A runner's hook that finds itself under `xraykit run` makes no report: it hands its tests over, for the
// one.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "launch/run/conclude.h"

namespace xraykit {

// Inside the folder of an `xraykit run`. The first is the XRAYKIT_DIR of its command, and leads to the
// second.
inline constexpr std::string_view kLooseRecordings = "recordings";
inline constexpr std::string_view kHandedOver = "handed-over";

// False if no `xraykit run` waits for it. Inside a test none does, as each test has its own XRAYKIT_DIR.
bool hand_over(const FinishedRun& run);

// Oldest first.
std::vector<FinishedRun> read_handed_over(const std::filesystem::path& run_folder);

}  // namespace xraykit
