// Where a plain `meson test` records. The wrapper around each test and the last test, which reports, are
// children of one Meson process, whose identity names the folder.
#pragma once

#include <filesystem>

namespace xraykit::meson {

std::filesystem::path own_run_folder(const std::filesystem::path& build_directory);

// The same, made if need be.
std::filesystem::path join_own_run(const std::filesystem::path& build_directory);

}  // namespace xraykit::meson
