#include "read/recording/v1/estimate.h"

#include <tsl/robin_map.h>

#include <algorithm>

namespace xraykit::recording::v1 {
namespace {

// Nanoseconds that the hooks add to one call: within its own time, and within its caller's.
struct HookCost {
  double inside = 0, outside = 0;
};

struct TracerCosts {
  HookCost untimed, timed, sampled;
  double among_many = 0;  // What an untimed call costs besides, in a thread that keeps many paths in use.
};

// The nodes of one call path, added up. Times are nanoseconds.
struct Measured {
  uint64_t count = 0, unfinished = 0, sampled_calls = 0;
  int64_t exact_calls = 0;  // A call that moved to this path from another leaves a debt until it ends.
  double exact = 0, sampled_sum = 0, sampled_weight = 0, pathless = 0, tracer = 0;
  double min = 1e300, max = 0;

  void add(const Node& node, double nanoseconds_per_tick);
  void add_open_call(double duration, bool is_new_call);
};

struct MeasuredEdge {
  FunctionId caller = 0, callee = 0;
  bool caller_is_pathless = false;
  Measured calls;
};

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }
double fraction(double part, double whole) { return std::clamp(ratio(part, whole), 0.0, 1.0); }

uint64_t whole(double nanoseconds) {
  constexpr double kLongest = 1e18;
  return static_cast<uint64_t>(std::clamp(nanoseconds, 0.0, kLongest));
}

// One path's time, in nanoseconds.
struct Estimate {
  double fixed = 0;  // Was measured, so the total is no less.
  double total = 0;
  double own = 0;       // The tracer's cost within its self time.
  double outside = 0;   // The tracer's cost that it puts in its caller's self time.
  double overhead = 0;  // The tracer's cost within its total.
  bool is_exact = true;
};

Estimate estimate(const Measured& path, const TracerCosts& costs) {
  const auto exact_calls = static_cast<double>(std::max<int64_t>(path.exact_calls, 0));
  const auto samples = static_cast<double>(path.sampled_calls);
  const double untimed = std::max(static_cast<double>(path.count) - exact_calls - samples, 0.0);
  Estimate result = {.fixed = std::max(path.exact, 0.0), .is_exact = samples + untimed == 0};
  const double mean =
      samples > 0 ? ratio(path.sampled_sum, path.sampled_weight) : ratio(result.fixed, exact_calls);
  // Timing a call makes it longer than those that it stands for.
  const double body = std::max(mean - (samples > 0 ? costs.sampled : costs.timed).inside, 0.0);
  result.total = result.fixed + samples * mean + untimed * (body + costs.untimed.inside);
  if (samples > 0) result.fixed = std::max(result.fixed, path.max);
  result.total = std::max(result.total, result.fixed);
  result.own = exact_calls * costs.timed.inside + samples * costs.sampled.inside +
               untimed * costs.untimed.inside + path.tracer;
  result.outside =
      exact_calls * costs.timed.outside + samples * costs.sampled.outside + untimed * costs.untimed.outside;
  return result;
}

CallStats counts_of(const Measured& path) {
  const uint64_t timed = static_cast<uint64_t>(std::max<int64_t>(path.exact_calls, 0)) + path.sampled_calls;
  return {.count = path.count,
          .timed = std::min(timed, path.count),
          .unfinished = path.unfinished,
          .min = path.min <= path.max ? whole(path.min) : UINT64_MAX,
          .max = whole(path.max)};
}

// The hooks were measured on one path and on a thousand. A thread lies between the two by how evenly its
// calls are spread: the number of equally busy paths that would be as varied.
TracerCosts for_spread_of(std::span<const Measured> paths, TracerCosts costs) {
  constexpr double kFewPaths = 4, kManyPaths = 64;
  double calls = 0, squares = 0;
  for (const Measured& path : paths) {
    calls += static_cast<double>(path.count);
    squares += static_cast<double>(path.count) * static_cast<double>(path.count);
  }
  const double extra =
      costs.among_many * fraction(ratio(calls * calls, squares) - kFewPaths, kManyPaths - kFewPaths);
  costs.untimed.inside += extra / 2;
  costs.untimed.outside += extra / 2;
  return costs;
}

// Sums over a node's children.
struct Children {
  double fixed = 0, floor = 0, total = 0, overhead = 0;
  double keep_floor = 1, keep_rest = 1, overhead_scale = 1;
};

// What a child keeps longest when its siblings and it do not fit: its measured time and its overhead.
double floor_of(const Estimate& child) { return std::clamp(child.overhead, child.fixed, child.total); }

std::vector<Children> sum_upwards(const CallTree& tree, std::vector<Estimate>& times) {
  std::vector<Children> children(tree.size());
  for (NodeId id = tree.size(); id-- > 1;) {
    Estimate& time = times[id];
    time.overhead = time.own + children[id].overhead;
    time.fixed = std::max(time.fixed, children[id].fixed);
    time.total =
        time.is_exact ? time.fixed : std::max({time.total, time.fixed, children[id].fixed + time.own});
    Children& siblings = children[tree[id].parent];
    siblings.fixed += time.fixed;
    siblings.floor += floor_of(time);
    siblings.total += time.total;
    siblings.overhead += time.overhead;
    times[tree[id].parent].own += time.outside;
  }
  return children;
}

// A short call that is timed cannot overlap its neighbours in the processor, so samples run long. From the
// top, where times are exact, each node's children are shrunk to what it has left after its own overhead.
void fit_downwards(const CallTree& tree, std::vector<Estimate>& times, std::vector<Children>& children) {
  for (NodeId id = 1; id < tree.size(); ++id) {
    Estimate& time = times[id];
    const Children& siblings = children[tree[id].parent];
    const double floor = floor_of(time), expected_overhead = time.overhead;
    time.total =
        time.fixed + (floor - time.fixed) * siblings.keep_floor + (time.total - floor) * siblings.keep_rest;
    time.overhead = std::min(time.overhead * siblings.overhead_scale, time.total);

    Children& own = children[id];
    time.own = std::clamp(time.own * ratio(time.overhead, expected_overhead), 0.0,
                          std::max(time.total - own.fixed, 0.0));
    const double room = time.total - time.own;
    own.keep_floor = fraction(room - own.fixed, own.floor - own.fixed);
    own.keep_rest = fraction(room - own.floor, own.total - own.floor);
    // Overhead that does not fit here was in the callees, on the other side of a clock read.
    own.overhead_scale = ratio(time.overhead - time.own, own.overhead);
  }
}

// Estimates for the pathless calls, with the sums that tie them to the tree.
struct Pathless {
  Pathless(std::span<const MeasuredEdge> edges, const TracerCosts& costs) {
    for (const MeasuredEdge& edge : edges) {
      const Estimate& time = times.emplace_back(estimate(edge.calls, costs));
      overhead += time.own + time.outside;
      functions[edge.callee].called += time.total;
      if (edge.caller_is_pathless) {
        functions[edge.caller].calling += time.total;
        functions[edge.caller].overhead += time.outside;
      } else {
        total += time.total;
        fixed += time.fixed;
      }
    }
  }

  struct Sums {
    double called = 0, calling = 0, overhead = 0;
  };

  std::vector<Estimate> times;
  tsl::robin_map<FunctionId, Sums> functions;
  double total = 0, fixed = 0, overhead = 0;
};

void add_pathless_leaves(CallTree& tree, std::span<const Measured> paths, const Pathless& pathless,
                         FunctionId function, std::vector<Estimate>& times) {
  double seen = 0;
  for (const Measured& path : paths) seen += path.pathless;
  for (NodeId id = 1; id < paths.size(); ++id) {
    if (paths[id].pathless <= 0) continue;
    const double share = paths[id].pathless / seen;
    tree.child(id, function);
    times.push_back({.fixed = pathless.fixed * share,
                     .total = pathless.total * share,
                     .own = pathless.overhead * share,
                     .is_exact = false});
  }
}

// `leaves` is what the tree's fit left for the pathless calls as a whole.
void list_pathless(Thread& thread, std::span<const MeasuredEdge> edges, Pathless& pathless,
                   const Estimate& leaves) {
  double all_self = 0;
  for (const auto& [function, sums] : pathless.functions)
    all_self += std::max(sums.called - sums.calling, 0.0);
  for (size_t i = 0; i < edges.size(); ++i) {
    const Measured& calls = edges[i].calls;
    const Estimate& time = pathless.times[i];
    const Pathless::Sums& callee = pathless.functions[edges[i].callee];
    const double share = ratio(time.total, callee.called);
    const double total = time.total * ratio(leaves.total, pathless.total);
    const double self = std::max(callee.called - callee.calling, 0.0) * share * ratio(leaves.total, all_self);
    PathlessCalls& row = thread.pathless[i] = {edges[i].caller, edges[i].callee, counts_of(calls)};
    row.stats.total = whole(total);
    row.self = whole(std::min(self, total));
    row.stats.overhead = std::min(
        whole((time.own + callee.overhead * share) * ratio(leaves.own, pathless.overhead)), row.self);
    row.outermost_total = whole(
        std::min(total * (1 - fraction(calls.pathless, calls.exact + calls.sampled_sum)), leaves.total));
  }
}

TracerCosts tracer_costs(const Header& header) {
  const size_t count = std::min(header.calibration_count, Header::kCalibrations);
  const auto median = [&](uint32_t Calibration::* field) {
    std::vector<uint32_t> values;
    values.reserve(count);
    for (size_t i = 0; i < count; ++i)
      if (header.calibrations[i].*field != 0) values.push_back(header.calibrations[i].*field);
    if (values.empty()) return 0.0;
    std::ranges::sort(values);
    return values[(values.size() - 1) / 2] * 1e9 / static_cast<double>(header.ticks_per_second) /
           Calibration::kScale;
  };
  const auto split = [](double all, double inside) {
    return HookCost{std::min(inside, all), all - std::min(inside, all)};
  };
  // The probe is unoptimised code, and optimised code hides a little more of the hooks.
  constexpr double kBetweenBuildTypes = 0.97;
  const double untimed = median(&Calibration::untimed) * kBetweenBuildTypes;
  return {.untimed = split(untimed, untimed / 2),
          .timed = split(median(&Calibration::timed), median(&Calibration::timed_inside)),
          .sampled = split(median(&Calibration::sampled), median(&Calibration::sampled_inside)),
          .among_many = std::max(median(&Calibration::untimed_among_many) - untimed, 0.0)};
}

void Measured::add(const Node& node, double nanoseconds_per_tick) {
  const auto time = [&](auto ticks) { return static_cast<double>(ticks) * nanoseconds_per_tick; };
  count += node.count();
  sampled_calls += node.sampled_calls;
  exact_calls = static_cast<int64_t>(static_cast<uint64_t>(exact_calls) + node.exact_calls);
  exact += time(static_cast<int64_t>(node.exact_ticks));
  sampled_sum += time(node.sampled_ticks);
  sampled_weight += static_cast<double>(node.sampled_weight);
  pathless += time(node.pathless_ticks);
  tracer += time(node.tracer_ticks);
  if (node.min <= node.max) min = std::min(min, time(node.min));
  max = std::max(max, time(node.max));
}

void Measured::add_open_call(double duration, bool is_new_call) {
  exact += duration;
  max = std::max(max, duration);
  if (!is_new_call) return;
  exact_calls = static_cast<int64_t>(static_cast<uint64_t>(exact_calls) + 1);
  ++unfinished;
  min = std::min(min, duration);
}

// Node i of the tree was measured as paths[i]. Pathless calls go into it as leaves of `pathless_function`.
void fill_in(Thread& thread, std::span<const Measured> paths, std::span<const MeasuredEdge> edges,
             FunctionId pathless_function, const TracerCosts& measured) {
  const TracerCosts costs = for_spread_of(paths, measured);
  CallTree& tree = thread.tree;
  std::vector<Estimate> times;
  times.reserve(paths.size());
  for (const Measured& path : paths) times.push_back(estimate(path, costs));
  Pathless pathless(edges, costs);
  if (!edges.empty()) add_pathless_leaves(tree, paths, pathless, pathless_function, times);
  std::vector<Children> children = sum_upwards(tree, times);
  fit_downwards(tree, times, children);

  // Rounding must not let children outgrow their parent either.
  std::vector<uint64_t> room(tree.size(), UINT64_MAX);
  Estimate leaves;
  for (NodeId id = 1; id < tree.size(); ++id) {
    CallStats& stats = tree[id].stats;
    if (id < paths.size()) {
      stats = counts_of(paths[id]);
    } else {
      leaves.total += times[id].total;
      leaves.own += times[id].own;
    }
    room[id] = stats.total = std::min(whole(times[id].total), room[tree[id].parent]);
    room[tree[id].parent] -= stats.total;
    stats.overhead = whole(times[id].own);
  }
  list_pathless(thread, edges, pathless, leaves);
}

}  // namespace

void estimate_times(ThreadLayout& layout, const Header& header, FunctionTable& functions) {
  std::vector<Measured> paths(layout.thread.tree.size());
  std::vector<MeasuredEdge> edges;
  for (const PathlessCalls& calls : layout.thread.pathless)
    edges.push_back({calls.caller, calls.callee, layout.caller_is_pathless[edges.size()]});
  const auto measured = [&](const Place& place) -> Measured& {
    return place.kind == Place::Kind::kPathless ? edges[place.index].calls : paths[place.index];
  };
  for (size_t number = 0; number < layout.lanes.size(); ++number) {
    const LaneContents& lane = *layout.lanes[number];
    for (size_t i = 0; i < lane.nodes.size(); ++i)
      if (const Place* place = layout.find_call(lane.nodes[i].offset))
        measured(*place).add(lane.v1_nodes[i], 1e9 / static_cast<double>(header.ticks_per_second));
    tsl::robin_map<FunctionId, bool> is_open;
    const Place* caller = nullptr;
    for (const auto& [place, start, whole_duration, is_new, callee_returns_to] : layout.open_calls[number]) {
      const auto duration = static_cast<double>(whole_duration);
      const bool is_recursive = std::exchange(is_open[place.function], true);
      measured(place).add_open_call(duration, is_new);
      if (place.kind == Place::Kind::kPathless) {
        if (is_recursive) measured(place).pathless += duration;
        if (caller != nullptr && caller->kind == Place::Kind::kPath) measured(*caller).pathless += duration;
      }
      caller = &place;
    }
  }
  const FunctionId pathless = edges.empty() ? 0 : functions.intern(pathless_function());
  fill_in(layout.thread, paths, edges, pathless, tracer_costs(header));
}

}  // namespace xraykit::recording::v1
