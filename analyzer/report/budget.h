// Shares a report's space among its tests, so that its size and the time to write it stay in bounds.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>

#include "analysis/timeline.h"
#include "model/run.h"

namespace xraykit {

// A test that is one of `tests` gets an even share of the run's events, or more if it ran long.
TimelineLimits timeline_share(const Test& test, size_t tests);
// Likewise for the Total rows of its time trace.
size_t total_rows_share(const Test& test, size_t tests);

// Of the note about tests that found no room. It is true only of the folder that holds it.
inline constexpr std::string_view kReportSizeKey = "report_size";

// The room for the two files that spell out every function uncompressed, account.json and time-trace.json.
class PlainFileBudget {
 public:
  // Reads XRAYKIT_REPORT_MAX_SIZE. A bad value costs a note.
  explicit PlainFileBudget(Notes& notes);

  // A test that went wrong or ran long always has room. Any thread may ask.
  bool has_room_for(const Test& test) const;
  // For each test in turn: pays for its files, or deletes them.
  bool keep(const Test& test, std::initializer_list<std::filesystem::path> files);
  void note_refusals(Notes& notes) const;

 private:
  uint64_t limit_ = uint64_t{2} << 30;
  std::atomic<uint64_t> spent_ = 0;
  uint64_t refused_ = 0;
};

}  // namespace xraykit
