// The files that a build directory keeps copies of.
#pragma once

#include <filesystem>

namespace xraykit {

// Returns the copy's path. An untouched file keeps its time, so nothing is linked again.
std::filesystem::path copy_if_different(const std::filesystem::path& file,
                                        const std::filesystem::path& folder);

// With a copy, the baseline may be the build directory's own last report, which the next run replaces.
void copy_baseline(const std::filesystem::path& report, const std::filesystem::path& copy);

}  // namespace xraykit
