// Where a plain `meson test` records. The wrapper around each test and the last test, which reports, are
// children of one Meson process, whose identity names the folder.
#pragma once

#include <sys/types.h>

#include <filesystem>

namespace xraykit::meson {

std::filesystem::path run_folder_of(const std::filesystem::path& build_directory, pid_t meson);

// That of this process's parent. The first to ask makes it, and starts the run's helpers.
std::filesystem::path join_own_run(const std::filesystem::path& build_directory);

}  // namespace xraykit::meson
