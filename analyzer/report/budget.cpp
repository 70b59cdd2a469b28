#include "report/budget.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "formats/quantity.h"

namespace xraykit {
namespace {

constexpr uint64_t kRowsPerRun = 500'000;
constexpr uint64_t kFewestRows = 200;
constexpr uint64_t kNanosecondsPerRow = 20'000;  // Far more than it takes to write one.

uint64_t row_share(const Test& test, size_t tests) {
  return std::max({kRowsPerRun / tests, test.duration / kNanosecondsPerRow, kFewestRows});
}

}  // namespace

TimelineLimits timeline_share(const Test& test, size_t tests) {
  TimelineLimits limits = kViewerLimits;
  limits.max_events = std::min(limits.max_events, row_share(test, tests));
  return limits;
}

size_t total_rows_share(const Test& test, size_t tests) { return row_share(test, tests); }

PlainFileBudget::PlainFileBudget(Notes& notes) {
  const char* text = std::getenv("XRAYKIT_REPORT_MAX_SIZE");
  if (text == nullptr || *text == '\0') return;
  if (const std::optional<uint64_t> size = formats::parse_size(text))
    limit_ = *size;
  else
    notes.add(
        {"bad_report_size",
         fmt::format("XRAYKIT_REPORT_MAX_SIZE='{}' is not a size like 500M; the default was used", text)});
}

bool PlainFileBudget::has_room_for(const Test& test) const {
  return spent_ < limit_ || test.status == TestStatus::kFailed || test.duration >= kNanosecondsPerSecond;
}

bool PlainFileBudget::keep(const Test& test, std::initializer_list<std::filesystem::path> files) {
  const bool has_room = has_room_for(test);
  for (const std::filesystem::path& file : files) {
    if (has_room)
      spent_ += file_size(file);
    else
      std::filesystem::remove(file);
  }
  refused_ += has_room ? 0 : 1;
  return has_room;
}

void PlainFileBudget::note_refusals(Notes& notes) const {
  if (refused_ == 0) return;
  notes.add(
      {std::string(kReportSizeKey),
       "tests have no account.json or time-trace.json, to bound the report's size; 'xraykit account' and "
       "'convert' make them from a test's folder, or raise XRAYKIT_REPORT_MAX_SIZE",
       refused_});
}

}  // namespace xraykit
