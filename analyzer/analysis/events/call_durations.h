// The exact durations of the calls in any number of traces, with no call tree.
#pragma once

#include <map>
#include <vector>

#include "analysis/account.h"
#include "analysis/call_graph.h"
#include "analysis/events/call_matcher.h"
#include "analysis/events/durations.h"

namespace xraykit {

class CallDurations {
 public:
  enum class Keep : uint8_t {
    kByFunction,
    kByCaller,
    kRecursiveOnly,  // From when a function is on its thread's stack twice, until its last frame leaves.
  };

  CallDurations(Keep keep, const MatchOptions& options) : keep_(keep), options_(options) {}

  // Traces of different clock rates are added up in nanoseconds.
  void add(const Trace& trace);

  // A row for each function with a call, as llvm-xray counts: every level of a recursion adds to the total.
  std::vector<FunctionAccount> account();
  CallGraph graph() &&;

  Profile summary;  // Only the clock rate, the functions and the notes.

 private:
  using Edge = std::pair<FunctionId, FunctionId>;  // Callee, caller.

  template <typename Visitor>
  void measure(const Trace& trace);
  void adopt_rate(uint64_t ticks_per_second);
  std::vector<Latency> summarize();

  Keep keep_;
  MatchOptions options_;
  bool empty_ = true;
  std::map<Edge, Durations> edges_;
};

}  // namespace xraykit
