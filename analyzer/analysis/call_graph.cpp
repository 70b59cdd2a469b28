#include "analysis/call_graph.h"

#include <algorithm>
#include <map>

#include "analysis/account.h"

namespace xraykit {
namespace {

using EdgeStats = std::map<std::pair<FunctionId, FunctionId>, CallStats>;  // By caller and callee.

void add_edges(const Thread& thread, EdgeStats& edges) {
  const CallTree& tree = thread.tree;
  for (NodeId id = 1; id < tree.size(); ++id) {
    const NodeId parent = tree[id].parent;
    edges[{parent == CallTree::kRoot ? CallGraph::kNoCaller : tree[parent].function, tree[id].function}] +=
        tree[id].stats;
  }
  for (const PathlessCalls& calls : thread.pathless) edges[{calls.caller, calls.callee}] += calls.stats;
}

}  // namespace

CallGraph call_graph(const Profile& profile) {
  CallGraph graph = {profile.ticks_per_second, profile.functions, profile.notes};
  std::map<FunctionId, Latency> vertices;
  for (const FunctionAccount& row : account_functions(profile))
    vertices[row.function] = {row.count, row.min, row.p50, row.p90, row.p99, row.max, row.total};

  EdgeStats edges;
  for (const Thread& thread : profile.threads) add_edges(thread, edges);
  const auto is_stand_in = [&](FunctionId id) {
    return id >= profile.functions.size() || profile.functions[id].kind == Function::Kind::kPathless;
  };
  for (const auto& [edge, stats] : edges) {
    const auto [caller, callee] = edge;
    if (is_stand_in(callee)) continue;
    if (!is_stand_in(caller)) vertices.try_emplace(caller);
    const Latency& all = vertices[callee];
    const uint64_t min = std::min(stats.min, stats.max);
    const auto within = [&, max = stats.max](uint64_t duration) { return std::clamp(duration, min, max); };
    graph.edges.push_back(
        {is_stand_in(caller) ? CallGraph::kNoCaller : caller,
         callee,
         {stats.count, min, within(all.p50), within(all.p90), within(all.p99), stats.max, stats.total}});
  }
  for (const auto& [function, latency] : vertices) graph.vertices.push_back({function, latency});
  return graph;
}

}  // namespace xraykit
