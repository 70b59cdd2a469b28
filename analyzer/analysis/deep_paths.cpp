#include "analysis/deep_paths.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace xraykit {
namespace {

std::vector<uint32_t> node_depths(const CallTree& tree) {
  std::vector<uint32_t> depths(tree.size());
  for (NodeId id = 1; id < tree.size(); ++id) depths[id] = depths[tree[id].parent] + 1;
  return depths;
}

// Returns how many calls it moved.
uint64_t flatten_tree(CallTree& tree, const std::vector<uint32_t>& depths, uint32_t depth,
                      FunctionId marker) {
  const std::vector<uint64_t> self = tree.self_times();
  CallTree flat;
  std::vector<NodeId> parent_of_callees(tree.size(), CallTree::kRoot);
  uint64_t moved = 0;
  for (NodeId id = 1; id < tree.size(); ++id) {
    CallTree::Node node = tree[id];
    NodeId parent = parent_of_callees[node.parent];
    if (depths[id] == depth + 1) parent = flat.child(parent, marker);
    const NodeId placed = flat.child(parent, node.function);
    parent_of_callees[id] = depths[id] > depth ? parent : placed;
    if (depths[id] > depth) {
      node.stats.total = self[id];
      flat[parent].stats.total += self[id];
      moved += node.stats.count;
    }
    flat[placed].stats += node.stats;
  }
  tree = std::move(flat);
  return moved;
}

}  // namespace

void flatten_deep_paths(Profile& profile, uint32_t depth) {
  for (Thread& thread : profile.threads) {
    const std::vector<uint32_t> depths = node_depths(thread.tree);
    if (std::ranges::max(depths) <= depth) continue;
    const FunctionId marker =
        profile.functions.intern(named_function("[deeper calls]", Function::Kind::kPathless));
    profile.notes.add(
        {"deep_paths",
         fmt::format("calls more than {} deep are flattened under [deeper calls]", human_count(depth)),
         flatten_tree(thread.tree, depths, depth, marker)});
  }
}

}  // namespace xraykit
