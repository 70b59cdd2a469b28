#pragma once

#include <algorithm>

#include "formats/recording.h"

namespace xraykit::recording {

// From a recording's ticks to CLOCK_MONOTONIC.
class TimeBase {
 public:
  explicit TimeBase(const formats::recording::Header& header)
      : origin_(std::min(header.origin_ns, kLatest)),
        per_tick_(1e9 / static_cast<double>(header.ticks_per_second)) {}

  double nanoseconds_per_tick() const { return per_tick_; }
  uint64_t length(uint64_t ticks) const {
    return static_cast<uint64_t>(
        std::min(static_cast<double>(ticks) * per_tick_, static_cast<double>(kLatest)));
  }
  uint64_t moment(uint64_t ticks) const { return origin_ + length(ticks); }

 private:
  static constexpr uint64_t kLatest = uint64_t{1} << 62;

  uint64_t origin_;
  double per_tick_;
};

}  // namespace xraykit::recording
