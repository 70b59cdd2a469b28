#include "analysis/events/durations.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace xraykit {
namespace {

// A larger table would miss the cache more often than storing and selecting costs.
constexpr size_t kLargestTally = size_t{1} << 18;

}  // namespace

void Durations::add(uint64_t duration, uint64_t calls) {
  for (; calls != 0 && duration >= tally_.size(); --calls) add_long(duration);
  if (calls != 0) tally_[duration] += calls;
}

Durations& Durations::operator+=(const Durations& other) {
  grow_tally(other.tally_.size());
  other.for_each([this](uint64_t duration, uint64_t calls) { add(duration, calls); });
  return *this;
}

// Each time the stored durations double, the table grows if that would take in half of them.
void Durations::add_long(uint64_t duration) {
  long_.push_back(duration);
  if (long_.size() < next_review_) return;
  const size_t size = std::min(kLargestTally, tally_.size() + 2 * long_.size());
  const auto fitting = std::ranges::count_if(long_, [size](uint64_t stored) { return stored < size; });
  if (static_cast<size_t>(fitting) >= long_.size() / 2) grow_tally(size);
  next_review_ = std::max({kFirstReview, 2 * long_.size(), tally_.size()});
}

void Durations::grow_tally(size_t size) {
  if (size <= tally_.size()) return;
  tally_.resize(size);
  for (const uint64_t duration : long_)
    if (duration < size) ++tally_[duration];
  std::erase_if(long_, [size](uint64_t duration) { return duration < size; });
}

Latency Durations::summarize() {
  Latency latency = {.min = UINT64_MAX};
  for_each([&](uint64_t duration, uint64_t calls) {
    latency.count += calls;
    latency.sum += duration * calls;
    latency.min = std::min(latency.min, duration);
    latency.max = std::max(latency.max, duration);
  });
  if (latency.count == 0) return {};

  // Ranks are asked for in rising order, so each search starts where the last one ended.
  const uint64_t tallied = latency.count - long_.size();
  uint64_t duration = 0, shorter = 0;
  auto unordered = long_.begin();
  const auto percentile = [&](uint64_t percent) {
    const uint64_t rank = latency.count * percent / 100;
    if (rank < tallied) {
      while (shorter + tally_[duration] <= rank) shorter += tally_[duration++];
      return duration;
    }
    const auto wanted = long_.begin() + static_cast<std::ptrdiff_t>(rank - tallied);
    std::nth_element(std::exchange(unordered, wanted), wanted, long_.end());
    return *wanted;
  };
  latency.p50 = percentile(50);
  latency.p90 = percentile(90);
  latency.p99 = percentile(99);
  return latency;
}

}  // namespace xraykit
