// Learns when a plain `meson test` is about to end, and holds it there for a report.
//
// Meson has no hook for that, and skips our last test when tests are selected. But its last act is to open
// its JUnit log for writing, and the kernel makes that wait while another process holds a lease on the file
// (for 45 s at most, by default). Where there are no leases, the report comes just after Meson has ended.
#pragma once

#include <sys/types.h>

#include <filesystem>

namespace xraykit::meson {

// Starts `xraykit meson-await` beside the tests, and returns once it has the lease.
void start_awaiting(const std::filesystem::path& build_directory, pid_t meson);

// In that process. Returns false if `run_folder` went first: the last test has made the report.
bool await_end(const std::filesystem::path& run_folder, pid_t meson);
void let_meson_end();

}  // namespace xraykit::meson
