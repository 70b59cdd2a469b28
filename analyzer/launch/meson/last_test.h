// The end of a plain `meson test` in a project that uses meson/.
#pragma once

#include <filesystem>

#include "launch/cc/words.h"
#include "report/test_run.h"

namespace xraykit::meson {

// `test_arguments` are those of --test-args, which Meson appends to every test. Returns the exit status.
int report_as_last_test(const std::filesystem::path& build_directory, const Words& test_arguments,
                        ReportRequest request);

}  // namespace xraykit::meson
