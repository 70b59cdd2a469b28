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
// Likewise for the functions that its account.txt and time-trace.json list.
size_t function_rows_share(const Test& test, size_t tests);

// Of the note that 0.1.0 left about tests that found no room. It is true only of the folder that holds it.
inline constexpr std::string_view kReportSizeKey = "report_size";

// The room for account.json, which spells out every function's whole name.
class AccountBudget {
 public:
  // Reads XRAYKIT_REPORT_MAX_SIZE. A bad value costs a note.
  explicit AccountBudget(Notes& notes);

  // For a test that is one of `tests`. Any thread may ask.
  bool has_room_for(const Test& test, size_t tests) const;

  // For each test in turn: pays for its file, or deletes it.
  bool keep(const Test& test, size_t tests, const std::filesystem::path& file);

 private:
  std::optional<uint64_t> limit_;
  std::atomic<uint64_t> spent_ = 0;
};

}  // namespace xraykit
