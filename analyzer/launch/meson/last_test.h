// The end of a plain `meson test` in a project that uses meson/.
#pragma once

#include <filesystem>

#include "report/test_run.h"
#include "support/words.h"

namespace xraykit::meson {

// `test_arguments` are those of --test-args, which Meson appends to every test. Returns the exit status.
int report_as_last_test(const std::filesystem::path& build_directory, const Words& test_arguments,
                        ReportRequest request);

// Makes the report of a run that skips the last test (end_of_run.h), and prints the summary where Meson does.
void report_when_meson_ends(const std::filesystem::path& build_directory, pid_t meson);

// What meson/ tells its last test.
ReportRequest configured_by(const Words& report_command);

}  // namespace xraykit::meson
