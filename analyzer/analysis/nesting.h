#pragma once

#include <cstdint>
#include <vector>

namespace xraykit {

struct Interval {
  int64_t start = 0;
  int64_t end = 0;
  uint32_t item = 0;  // The caller's own index.
  int64_t order = 0;  // Of two with the same extent, the lower is the parent.
  uint32_t depth = 0;
  bool firm = false;  // Where it overlaps another in part, the other should give way.

  uint64_t length() const { return static_cast<uint64_t>(end - start); }
};

// What is done where two intervals overlap in part.
enum class Overlap : uint8_t {
  kTrimSmallerPart,  // For a compiler's spans, where a header overlaps the declaration around it.
  kTrimShorter,      // For calls, where a test case overlaps the listener that begins it.
};

// Sorts intervals by start, parents first, and sets their depths. Returns how many were trimmed.
uint64_t nest(std::vector<Interval>& intervals, Overlap overlap = Overlap::kTrimSmallerPart);

}  // namespace xraykit
