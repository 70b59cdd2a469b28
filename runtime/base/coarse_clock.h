// Finds the kernel's coarse clock in memory, so that a hook can read it with one load and no call.
#pragma once

#include <cstdint>

namespace xraykit::runtime {

struct CoarseClock {
  const void* word;  // Eight bytes, not aligned, that change at each step. Null if it was not found.
  uint64_t step_ns;
};

CoarseClock find_coarse_clock();

}  // namespace xraykit::runtime
