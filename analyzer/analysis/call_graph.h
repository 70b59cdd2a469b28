// Who calls whom, with the latencies of each function and of each caller's calls to it.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/events/durations.h"
#include "model/profile.h"

namespace xraykit {

struct CallGraph {
  static constexpr FunctionId kNoCaller = UINT32_MAX;

  struct Vertex {
    FunctionId function;
    Latency latency;
  };
  struct Edge {
    FunctionId caller;
    FunctionId callee;
    Latency latency;
  };

  uint64_t ticks_per_second = 0;
  FunctionTable functions;
  Notes notes;
  std::vector<Vertex> vertices;
  std::vector<Edge> edges;
};

// A profile has no percentiles for an edge, so it gets its callee's, held within its own minimum and maximum.
CallGraph call_graph(const Profile& profile);

}  // namespace xraykit
