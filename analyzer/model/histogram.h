#pragma once

#include <cstdint>
#include <vector>

namespace xraykit {

// Call durations in the buckets of formats/histogram.h.
class Histogram {
 public:
  struct Bin {
    uint32_t bucket;
    uint64_t calls;  // A sampled call counts for all those it stands for.
    bool operator==(const Bin&) const = default;
  };

  void add(uint64_t duration, uint64_t calls = 1);
  Histogram& operator+=(const Histogram& other);

  // The duration at zero-based rank calls * percent / 100, as llvm-xray picks it. Zero when empty.
  uint64_t percentile(unsigned percent) const;
  const std::vector<Bin>& bins() const { return bins_; }  // In rising order.

 private:
  void add_to_bucket(uint32_t bucket, uint64_t calls);

  std::vector<Bin> bins_;
};

}  // namespace xraykit
