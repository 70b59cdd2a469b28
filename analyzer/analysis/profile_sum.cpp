#include "analysis/profile_sum.h"

namespace xraykit {
namespace {

// The second half of the tree is kept for paths that took this long, so that a late, slow test has room.
constexpr uint64_t kLongPath = 1'000'000;

}  // namespace

ProfileSum::ProfileSum(NodeId node_limit) : node_limit_(node_limit) {
  sum_.processes.push_back({.name = "all tests"});
  sum_.threads.push_back({.name = "all threads"});
}

std::vector<FunctionId> ProfileSum::add(const Profile& profile) {
  std::vector<FunctionId> ids = add_calls(profile);
  for (FunctionId id = 0; id < profile.latencies.size(); ++id) sum_.latency(ids[id]) += profile.latencies[id];
  return ids;
}

std::vector<FunctionId> ProfileSum::add_calls(const Profile& profile) {
  std::vector<FunctionId> ids = sum_.functions.intern_all(profile.functions);
  for (const Thread& thread : profile.threads) {
    add_tree(thread.tree, ids);
    for (PathlessCalls calls : thread.pathless) {
      calls.caller = ids[calls.caller];
      calls.callee = ids[calls.callee];
      add_pathless(calls);
    }
  }
  if (!profile.threads.empty()) lacks_cpu_ |= !profile.measures_cpu;
  sum_.measures_cpu = !lacks_cpu_ && !sum_.threads.front().tree.empty();
  sum_.modules += profile.modules;
  sum_.notes += profile.notes;
  return ids;
}

Profile ProfileSum::finish() && {
  if (pathless_calls_ != 0)
    sum_.notes.add({"run_tree_folded",
                    "calls are known in the whole run's call tree only by caller and callee; each test's own "
                    "tree has their paths",
                    pathless_calls_});
  return std::move(sum_);
}

void ProfileSum::add_tree(const CallTree& tree, std::span<const FunctionId> functions) {
  CallTree& ours = sum_.threads.front().tree;
  if (uint64_t{ours.size()} + tree.size() <= node_limit_ / 2)
    ours.merge(tree, functions);
  else
    add_tree_within_limit(tree, functions);
}

bool ProfileSum::has_room_for(const CallStats& new_path) const {
  return sum_.threads.front().tree.size() < (new_path.total >= kLongPath ? node_limit_ : node_limit_ / 2);
}

void ProfileSum::add_tree_within_limit(const CallTree& tree, std::span<const FunctionId> functions) {
  constexpr NodeId kPathlessAway = UINT32_MAX;
  CallTree& ours = sum_.threads.front().tree;
  const FunctionId stand_in = sum_.functions.intern(pathless_function());
  const std::vector<uint64_t> self = tree.self_times();
  std::vector<NodeId> places(tree.size(), CallTree::kRoot);
  std::vector<uint32_t> open(functions.size());
  const auto enter = [&](NodeId id) {
    const CallTree::Node& node = tree[id];
    const FunctionId function = functions[node.function];
    const NodeId parent = places[node.parent];
    const bool outermost = open[node.function]++ == 0;
    if (parent == CallTree::kRoot ||
        (parent != kPathlessAway && (has_room_for(node.stats) || ours.has_child(parent, function)))) {
      places[id] = ours.child(parent, function);
      ours[places[id]].stats += node.stats;
      return;
    }
    places[id] = kPathlessAway;
    if (parent != kPathlessAway) ours[ours.child(parent, stand_in)].stats.total += node.stats.total;
    if (function == stand_in) return;
    add_pathless({functions[tree[node.parent].function], function, node.stats, self[id],
                  outermost ? node.stats.total : 0});
    pathless_calls_ += node.stats.count;
  };
  tree.walk(enter, [&](NodeId id) { --open[tree[id].function]; });
}

void ProfileSum::add_pathless(const PathlessCalls& calls) {
  std::vector<PathlessCalls>& pathless = sum_.threads.front().pathless;
  const auto [entry, added] =
      pathless_by_edge_.try_emplace(uint64_t{calls.caller} << 32 | calls.callee, pathless.size());
  if (added) pathless.push_back({.caller = calls.caller, .callee = calls.callee});
  PathlessCalls& sum = pathless[entry->second];
  sum.stats += calls.stats;
  sum.self += calls.self;
  sum.outermost_total += calls.outermost_total;
}

}  // namespace xraykit
