// Turns what was measured, of all calls or a sample, into times that add up, and finds the tracer's part.
#pragma once

#include <span>
#include <vector>

#include "model/profile.h"
#include "read/recording/contents.h"

namespace xraykit::recording {

// Nanoseconds that the hooks add to one call: within its own time, and within its caller's.
struct HookCost {
  double inside = 0, outside = 0;
};

struct TracerCosts {
  HookCost untimed, timed, sampled;
  double among_many = 0;  // What an untimed call costs besides, in a thread that keeps many paths in use.
};

TracerCosts tracer_costs(const Header& header);

// The nodes of one call path, added up. Times are nanoseconds.
struct Measured {
  uint64_t count = 0, unfinished = 0, sampled_calls = 0;
  int64_t exact_calls = 0;  // A call that moved to this path from another leaves a debt until it ends.
  double exact = 0, sampled_sum = 0, sampled_weight = 0, folded = 0, tracer = 0;
  double min = 1e300, max = 0;

  void add(const Node& node, double nanoseconds_per_tick);
  void add_open_call(double duration, bool is_new_call);
};

struct MeasuredEdge {
  FunctionId caller = 0, callee = 0;
  bool caller_is_folded = false;
  Measured calls;
};

// Fills in the statistics of the thread's tree, whose node i was measured as paths[i], and its folded calls.
// Their time goes into the tree as leaves of the function `folded`.
void estimate_times(Thread& thread, std::span<const Measured> paths, std::span<const MeasuredEdge> edges,
                    FunctionId folded, const TracerCosts& costs);

}  // namespace xraykit::recording
