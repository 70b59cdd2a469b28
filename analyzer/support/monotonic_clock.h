#pragma once

#include <chrono>
#include <cstdint>

namespace xraykit {

// CLOCK_MONOTONIC, in nanoseconds: the clock of every recording.
inline uint64_t monotonic_now() {
  return static_cast<uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

}  // namespace xraykit
