#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace xraykit {

// llvm-xray's figures for a set of calls, in ticks.
struct Latency {
  uint64_t count = 0;
  uint64_t min = 0, p50 = 0, p90 = 0, p99 = 0, max = 0;
  uint64_t sum = 0;

  bool operator==(const Latency&) const = default;
};

// Every duration of a set of calls, for exact percentiles. A function that is called often is short, so its
// durations are tallied in a table that grows with their number; only the long ones are stored one by one.
class Durations {
 public:
  void add(uint64_t duration) {
    if (duration < tally_.size())
      ++tally_[duration];
    else
      add_long(duration);
  }
  void add(uint64_t duration, uint64_t calls);
  Durations& operator+=(const Durations& other);

  // visit(duration, calls), in no order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (uint64_t duration = 0; duration < tally_.size(); ++duration)
      if (tally_[duration] != 0) visit(duration, tally_[duration]);
    for (const uint64_t duration : long_) visit(duration, uint64_t{1});
  }

  // A percentile is the duration at zero-based rank count * percent / 100. Reorders what is stored.
  Latency summarize();

 private:
  static constexpr size_t kFirstReview = 256;

  void add_long(uint64_t duration);
  void grow_tally(size_t size);

  std::vector<uint64_t> tally_;  // Calls by duration.
  std::vector<uint64_t> long_;   // Durations past the table.
  size_t next_review_ = kFirstReview;
};

}  // namespace xraykit
