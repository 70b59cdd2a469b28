#include "analysis/nesting.h"

#include <algorithm>
#include <tuple>

namespace xraykit {
namespace {

void sort_parents_first(std::vector<Interval>& intervals) {
  std::ranges::sort(intervals, [](const Interval& a, const Interval& b) {
    return std::tie(a.start, b.end, a.order) < std::tie(b.start, a.end, b.order);
  });
}

struct Pass {
  uint64_t trimmed = 0;
  bool moved = false;  // A start has moved, so the order and the depths are not final.
};

Pass trim(std::vector<Interval>& intervals, Overlap overlap, bool may_move) {
  const bool by_part = overlap == Overlap::kTrimSmallerPart;
  Pass pass;
  std::vector<Interval*> open;
  for (Interval& inner : intervals) {
    bool moved = false;
    while (!open.empty() && !moved) {
      Interval& outer = *open.back();
      const bool twins = by_part && outer.start == inner.start && outer.end == inner.end;
      if (outer.end <= inner.start && !twins) {
        open.pop_back();
        continue;
      }
      if (inner.end <= outer.end) break;
      ++pass.trimmed;
      const bool mostly_inside =
          by_part ? inner.end - outer.end <= outer.end - inner.start : inner.length() <= outer.length();
      moved = !mostly_inside && !inner.firm && may_move && by_part;
      if (mostly_inside)
        inner.end = outer.end;
      else if (moved)
        inner.start = outer.end;
      else
        outer.end = inner.start;
    }
    pass.moved |= moved;
    inner.depth = static_cast<uint32_t>(open.size());
    if (!moved) open.push_back(&inner);
  }
  return pass;
}

}  // namespace

uint64_t nest(std::vector<Interval>& intervals, Overlap overlap) {
  sort_parents_first(intervals);
  const Pass first = trim(intervals, overlap, true);
  if (!first.moved) return first.trimmed;
  sort_parents_first(intervals);
  return first.trimmed + trim(intervals, overlap, false).trimmed;
}

}  // namespace xraykit
