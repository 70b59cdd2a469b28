#include "report/budget.h"

#include <fmt/core.h>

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

bool PlainFileBudget::admits(const Test& test) {
  if (spent_ < limit_ || test.status == TestStatus::kFailed || test.duration >= kNanosecondsPerSecond)
    return true;
  ++refused_;
  return false;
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
