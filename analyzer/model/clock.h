// Converts between a clock's ticks and nanoseconds. Where the rate is unknown (0), a tick is a nanosecond.
#pragma once

#include <algorithm>
#include <cstdint>

namespace xraykit {

inline constexpr uint64_t kNanosecondsPerSecond = 1'000'000'000;
inline constexpr int64_t kMillisecond = 1'000'000;

// Rounds down, and stops at the largest value.
constexpr uint64_t rescale(uint64_t ticks, uint64_t from_rate, uint64_t to_rate) {
  if (from_rate == to_rate || from_rate == 0 || to_rate == 0) return ticks;
  return static_cast<uint64_t>(std::min<__uint128_t>(__uint128_t{ticks} * to_rate / from_rate, UINT64_MAX));
}

constexpr uint64_t to_nanoseconds(uint64_t ticks, uint64_t rate) {
  return rescale(ticks, rate, kNanosecondsPerSecond);
}

constexpr uint64_t to_ticks(uint64_t nanoseconds, uint64_t rate) {
  return rescale(nanoseconds, kNanosecondsPerSecond, rate);
}

// What llvm-xray's tables show: seconds, or ticks where the rate is unknown.
constexpr double to_seconds(uint64_t ticks, uint64_t rate) {
  return static_cast<double>(ticks) / static_cast<double>(std::max<uint64_t>(rate, 1));
}

}  // namespace xraykit
