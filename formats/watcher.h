// The folder through which traced programs meet the watcher, a process that runs beside the tests.
#pragma once

#include <cstdint>

namespace xraykit::formats::watcher {

inline constexpr char kVariable[] = "XRAYKIT_WATCHER";  // Names the folder.

// A file whose first eight bytes are a number, never zero, that the watcher raises at each tick.
inline constexpr char kTicks[] = "ticks";
// The gaps are random, so that ticks cannot fall in step with periodic work. About 4,000 a second is what
// `perf record` takes. While one process's threads keep every processor busy, each tick holds them all up and
// is a sample of each, so ticks come slower.
inline constexpr uint64_t kShortestGapNs = 100'000, kUsualLongestGapNs = 400'000, kSlowdownWhenBusy = 5;
inline constexpr uint64_t kLongestGapNs = kUsualLongestGapNs * kSlowdownWhenBusy;

// A subfolder where each process puts a symbolic link to its recording, named as that with ".link" added. The
// watcher takes the link away, and from then on keeps the Sighting of each of the recording's lanes up to
// date.
inline constexpr char kArrivals[] = "arrivals";

// A subfolder that any user may add to. A process that cannot make its recording leaves a symbolic link here,
// to its XRAYKIT_DIR. That takes no descriptor, and no right to that folder.
inline constexpr char kLosses[] = "losses";

// A subfolder where the watcher leaves the wait status of a test's first process, in a file named by its pid.
inline constexpr char kEndings[] = "endings";

// The pid of the test runner, where a test may run more than once with one XRAYKIT_DIR.
inline constexpr char kRunnerVariable[] = "XRAYKIT_RUNNER";

}  // namespace xraykit::formats::watcher
