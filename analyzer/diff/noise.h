// Learns from several baselines how far each figure moves by itself, and from each how fast its machine was.
#pragma once

#include <span>

#include "diff/function_changes.h"

namespace xraykit {

// One test, or the whole run, against one baseline.
using Changes = std::vector<FunctionChange>;

// Adds `more` to `sum`, function by function.
class ChangeSum {
 public:
  void add(const Changes& more);
  const Changes& changes() const { return changes_; }

 private:
  FunctionTable functions_;
  Changes changes_;
};

// How many times as much CPU time the new run's machine took for the same work: the median over the hottest
// functions, so that a few which really changed do not count. One if there are too few to tell.
double machine_factor(const Changes& whole_run);

void scale_old_cpu(Changes& changes, double factor);

struct Learnt {
  Changes functions;
  Change whole;
};

// The rows of the newest baseline, which is the last, with the range and the slack that all of them show.
Learnt learn_noise(std::span<const Changes> baselines);

}  // namespace xraykit
