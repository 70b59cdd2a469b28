// A folder of the last few reports, to serve as baselines.
#pragma once

#include <filesystem>

namespace xraykit {

// Copies what `diff`, `explain` and `affected` read of a report into a new numbered subfolder, and removes
// the oldest such ones until `most` are left. Returns the new one.
std::filesystem::path keep_report(const std::filesystem::path& report, const std::filesystem::path& folder,
                                  size_t most);

}  // namespace xraykit
