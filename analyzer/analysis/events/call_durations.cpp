#include "analysis/events/call_durations.h"

#include "support/parallel.h"

namespace xraykit {
namespace {

constexpr uint32_t kNoCaller = CallGraph::kNoCaller;

// What the three visitors share. A slot is a function or an edge.
struct Slots {
  struct Call {
    uint32_t slot = 0;
  };

  void leave(Whereabouts, const Call& call, uint64_t duration, CallEnd end) {
    if (end != CallEnd::kOpenAndDropped) durations[call.slot].add(duration);
  }

  IdIndex functions;
  std::vector<Durations> durations;
  std::vector<std::pair<uint32_t, uint32_t>>
      edges;  // By slot: callee and caller, as `functions` numbers them.

  [[gnu::noinline]] void add_slot(uint32_t callee, uint32_t caller) {
    durations.emplace_back();
    edges.emplace_back(callee, caller);
  }
};

struct ByFunction : Slots {
  Call enter(Whereabouts, int32_t id, Call&) {
    const uint32_t function = functions(id);
    if (function == edges.size()) add_slot(function, kNoCaller);
    return {function};
  }
};

struct ByCaller : Slots {
  struct Call : Slots::Call {
    uint32_t function = kNoCaller;
  };

  Call enter(Whereabouts, int32_t id, Call& caller) {
    const uint32_t function = functions(id);
    const uint64_t edge = uint64_t{caller.function} << 32 | function;
    const auto known = slots.find(edge);
    return {{known != slots.end() ? known->second : add_edge(edge, function, caller.function)}, function};
  }

  [[gnu::noinline]] uint32_t add_edge(uint64_t edge, uint32_t callee, uint32_t caller) {
    add_slot(callee, caller);
    return slots[edge] = static_cast<uint32_t>(edges.size() - 1);
  }

  tsl::robin_map<uint64_t, uint32_t, IntegerHash> slots;
};

struct RecursiveOnly : ByFunction {
  struct OpenCalls {
    uint64_t count = 0;
    bool recursed = false;
  };

  Call enter(Whereabouts where, int32_t id, Call& caller) {
    const Call call = ByFunction::enter(where, id, caller);
    OpenCalls& calls = open[uint64_t{where.thread} << 32 | call.slot];
    calls.recursed = ++calls.count > 1;
    return call;
  }

  void leave(Whereabouts where, const Call& call, uint64_t duration, CallEnd end) {
    OpenCalls& calls = open[uint64_t{where.thread} << 32 | call.slot];
    --calls.count;
    if (calls.recursed) Slots::leave(where, call, duration, end);
  }

  tsl::robin_map<uint64_t, OpenCalls, IntegerHash> open;
};

Durations in_nanoseconds(const Durations& durations, uint64_t rate) {
  Durations scaled;
  durations.for_each(
      [&](uint64_t duration, uint64_t calls) { scaled.add(to_nanoseconds(duration, rate), calls); });
  return scaled;
}

}  // namespace

void CallDurations::add(const Trace& trace) {
  switch (keep_) {
    case Keep::kByFunction:
      return measure<ByFunction>(trace);
    case Keep::kByCaller:
      return measure<ByCaller>(trace);
    case Keep::kRecursiveOnly:
      return measure<RecursiveOnly>(trace);
  }
}

template <typename Visitor>
void CallDurations::measure(const Trace& trace) {
  Visitor visitor;
  const Notes repairs = CallMatcher(trace, visitor, options_).run();
  (summary.notes += trace.notes) += repairs;
  std::vector<FunctionId> ids;
  for (const FunctionRef& function : trace.name_functions(visitor.functions.ids(), summary.notes))
    ids.push_back(summary.functions.intern(function));

  const uint64_t rate = trace.header.ticks_per_second;
  adopt_rate(rate);
  for (size_t slot = 0; slot < visitor.edges.size(); ++slot) {
    Durations durations = std::move(visitor.durations[slot]);
    if (rate != summary.ticks_per_second) durations = in_nanoseconds(durations, rate);
    const auto [callee, caller] = visitor.edges[slot];
    const Edge edge = {ids[callee], caller == kNoCaller ? kNoCaller : ids[caller]};
    if (const auto known = edges_.find(edge); known != edges_.end())
      known->second += durations;
    else
      edges_.emplace(edge, std::move(durations));
  }
}

void CallDurations::adopt_rate(uint64_t ticks_per_second) {
  if (std::exchange(empty_, false)) summary.ticks_per_second = ticks_per_second;
  if (ticks_per_second == summary.ticks_per_second || summary.ticks_per_second == kNanosecondsPerSecond)
    return;
  for (auto& [edge, durations] : edges_) durations = in_nanoseconds(durations, summary.ticks_per_second);
  summary.convert_to_nanoseconds();
}

// By edge, in the map's order.
std::vector<Latency> CallDurations::summarize() {
  constexpr size_t kEdgesPerJob = 64;
  std::vector<Durations*> all;
  for (auto& [edge, durations] : edges_) all.push_back(&durations);
  std::vector<Latency> latencies(all.size());
  parallel_for((all.size() + kEdgesPerJob - 1) / kEdgesPerJob, [&](size_t job, unsigned) {
    for (size_t edge = job * kEdgesPerJob; edge < std::min(all.size(), (job + 1) * kEdgesPerJob); ++edge)
      latencies[edge] = all[edge]->summarize();
  });
  return latencies;
}

std::vector<FunctionAccount> CallDurations::account() {
  const std::vector<Latency> latencies = summarize();
  std::vector<FunctionAccount> rows;
  auto edge = edges_.begin();
  for (const Latency& calls : latencies) {
    const FunctionId function = (edge++)->first.first;
    if (calls.count == 0) continue;
    rows.push_back({.function = function,
                    .count = calls.count,
                    .timed = calls.count,
                    .total = calls.sum,
                    .min = calls.min,
                    .p50 = calls.p50,
                    .p90 = calls.p90,
                    .p99 = calls.p99,
                    .max = calls.max});
  }
  return rows;
}

CallGraph CallDurations::graph() && {
  const std::vector<Latency> latencies = summarize();
  CallGraph graph = {summary.ticks_per_second, std::move(summary.functions), std::move(summary.notes)};
  auto latency = latencies.begin();
  for (auto edge = edges_.begin(); edge != edges_.end();) {
    const FunctionId callee = edge->first.first;
    Durations& calls = edge->second;
    const auto first = latency;
    for (; edge != edges_.end() && edge->first.first == callee; ++edge, ++latency) {
      if (latency->count != 0) graph.edges.push_back({edge->first.second, callee, *latency});
      if (latency != first) calls += std::exchange(edge->second, {});
    }
    graph.vertices.push_back({callee, latency == first + 1 ? *first : calls.summarize()});
    calls = {};
  }
  return graph;
}

}  // namespace xraykit
