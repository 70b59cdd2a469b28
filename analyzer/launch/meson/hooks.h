// The two ends of a plain `meson test` in a project that uses meson/: a wrapper around each test, and a last
// test that reports. Both are children of one Meson process, whose identity names the run.
#pragma once

#include <filesystem>

#include "launch/cc/words.h"
#include "report/test_run.h"

namespace xraykit::meson {

// Becomes `command`, recording into a folder of its own. An empty `run_folder` means this Meson's.
int wrap_test(const Words& command, const std::filesystem::path& build_directory,
              std::filesystem::path run_folder);

// `test_arguments` are those of --test-args, which Meson appends to every test. Returns the exit status.
int report_as_last_test(const std::filesystem::path& build_directory, const Words& test_arguments,
                        ReportRequest request);

}  // namespace xraykit::meson
