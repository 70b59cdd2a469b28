#pragma once

#include <cstdint>
#include <vector>

namespace xraykit {

struct Interval {
  int64_t start = 0;
  int64_t end = 0;
  uint32_t item = 0;  // The caller's own index.
  int32_t order = 0;  // Of two with the same extent, the lower is the parent.
  uint32_t depth = 0;
  bool firm = false;  // Where it overlaps another in part, the other should give way.

  uint64_t length() const { return static_cast<uint64_t>(end - start); }
};

// Sorts intervals by start, parents first, and sets their depths. Where two overlap in part, as clang's
// headers do with the declarations around them, the smaller part is trimmed off. Returns how many were.
uint64_t nest(std::vector<Interval>& intervals);

}  // namespace xraykit
