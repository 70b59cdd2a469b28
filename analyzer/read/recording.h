// Reads what our runtime's default recorder wrote, even while it is still being written.
#pragma once

#include <filesystem>
#include <string_view>

#include "model/profile.h"
#include "symbols/symbolizer.h"

namespace xraykit {

// What the test runner knows of a test's end. A killed process leaves no time of death, so without this
// its open calls end at its last recorded activity.
struct RunnerTiming {
  uint64_t test_nanoseconds = 0;  // 0 if unknown.
  uint64_t step_nanoseconds = 0;  // What the runner rounds that to, if it does.
  uint32_t runner_pid = 0;        // A child of this process lived as long as the test.
  bool timed_out = false;         // Every process that ended abruptly lived to the end.
  bool interrupted = false;       // Likewise.
  uint64_t ended_at = 0;          // CLOCK_MONOTONIC at the test's end, where that was seen; else 0.
  int wait_status = -1;           // Of the runner's child, if it is known.
};

bool is_recording(std::string_view bytes);
// Only its name tells one that the runtime could not write, or whose start is damaged.
bool is_named_as_recording(const std::filesystem::path& path);

// From its header alone, so `end` is no later than the truth.
Process peek_recording(const std::filesystem::path& path);

// Times are nanoseconds, and moments are CLOCK_MONOTONIC. Some calls are left for place_counted_calls().
Profile read_recording(const std::filesystem::path& path, Symbolizer& symbolizer,
                       const RunnerTiming& runner = {});

}  // namespace xraykit
