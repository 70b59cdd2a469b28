// Shares a report's space among its tests, so that its size and the time to write it stay in bounds.
#pragma once

#include <atomic>
#include <cstdint>

#include "model/run.h"
#include "model/timeline.h"

namespace xraykit {

// A test that is one of `tests` gets an even share of the run's events, or more if it ran long.
TimelineLimits timeline_share(const Test& test, size_t tests);
// Likewise for the Total rows of its time trace.
size_t total_rows_share(const Test& test, size_t tests);

// Of the note about tests that found no room. It is true only of the folder that holds it.
inline constexpr std::string_view kReportSizeKey = "report_size";

// The room for the two files that spell out every function uncompressed, account.json and time-trace.json.
// Several threads may use it at once.
class PlainFileBudget {
 public:
  // Reads XRAYKIT_REPORT_MAX_SIZE. A bad value costs a note.
  explicit PlainFileBudget(Notes& notes);

  // A test that went wrong or ran long always has room.
  bool admits(const Test& test);
  void spend(uint64_t bytes) { spent_ += bytes; }
  void note_refusals(Notes& notes) const;

 private:
  uint64_t limit_ = uint64_t{2} << 30;
  std::atomic<uint64_t> spent_ = 0;
  std::atomic<uint64_t> refused_ = 0;
};

}  // namespace xraykit
