#include "report/budget.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "formats/quantity.h"

namespace xraykit {
namespace {

constexpr uint64_t kRowsPerRun = 250'000;
constexpr uint64_t kFewestRows = 200;
constexpr uint64_t kNanosecondsPerRow = 50'000;  // Far more than it takes to write one.

uint64_t row_share(const Test& test, size_t tests) {
  return std::max({kRowsPerRun / tests, test.duration / kNanosecondsPerRow, kFewestRows});
}

}  // namespace

TimelineLimits timeline_share(const Test& test, size_t tests) {
  TimelineLimits limits = kViewerLimits;
  limits.max_events = std::min(limits.max_events, row_share(test, tests));
  return limits;
}

size_t function_rows_share(const Test& test, size_t tests) {
  constexpr uint64_t kEventsPerRow = 8,
                     kFewestFunctions = 40;  // A row is plain text, and an event compressed.
  return std::max(row_share(test, tests) / kEventsPerRow, kFewestFunctions);
}

AccountBudget::AccountBudget(Notes& notes) {
  const char* text = std::getenv("XRAYKIT_REPORT_MAX_SIZE");
  if (text == nullptr || *text == '\0') return;
  if (const std::optional<uint64_t> size = formats::parse_size(text))
    limit_ = *size;
  else
    notes.add(
        {"bad_report_size",
         fmt::format("XRAYKIT_REPORT_MAX_SIZE='{}' is not a size like 500M; the default was used", text)});
}

bool AccountBudget::has_room_for(const Test& test, size_t tests) const {
  constexpr size_t kSmallSuite = 100;
  constexpr uint64_t kForAll = 16 << 20, kForNotable = 256 << 20;
  if (test.status == TestStatus::kFailed || test.duration >= kNanosecondsPerSecond)
    return spent_ < limit_.value_or(0) + kForNotable;
  return limit_ ? spent_ < *limit_ : tests <= kSmallSuite && spent_ < kForAll;
}

bool AccountBudget::keep(const Test& test, size_t tests, const std::filesystem::path& file) {
  const bool has_room = has_room_for(test, tests);
  if (has_room)
    spent_ += file_size(file);
  else
    std::filesystem::remove(file);
  return has_room;
}

}  // namespace xraykit
