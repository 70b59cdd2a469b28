#include "model/call_tree.h"

#include <algorithm>

namespace xraykit {

CallStats& CallStats::operator+=(const CallStats& other) {
  count += other.count;
  timed += other.timed;
  unfinished += other.unfinished;
  total += other.total;
  overhead += other.overhead;
  leaf_count += other.leaf_count;
  leaf_total += other.leaf_total;
  off_cpu += other.off_cpu;
  wait += other.wait;
  guessed += other.guessed;
  if (first_call == 0 || (other.first_call != 0 && other.first_call < first_call))
    first_call = other.first_call;
  last_call = std::max(last_call, other.last_call);
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  return *this;
}

NodeId CallTree::add_child(NodeId parent, FunctionId function) {
  children_.emplace(uint64_t{parent} << 32 | function, size());
  nodes_.push_back({.parent = parent, .function = function});
  return size() - 1;
}

NodeId CallTree::intern_path(std::span<const FunctionId> leaf_to_root) {
  NodeId node = kRoot;
  for (size_t i = leaf_to_root.size(); i-- > 0;) node = child(node, leaf_to_root[i]);
  return node;
}

std::vector<FunctionId> CallTree::expand_path(NodeId node) const {
  std::vector<FunctionId> path;
  for (; node != kRoot; node = nodes_[node].parent) path.push_back(nodes_[node].function);
  return path;
}

std::vector<NodeId> CallTree::merge(const CallTree& other, std::span<const FunctionId> functions) {
  if (empty()) reserve(other.size());
  std::vector<NodeId> ours(other.size(), kRoot);
  for (NodeId id = 1; id < ours.size(); ++id) {
    const Node theirs = other[id];
    const NodeId parent = ours[theirs.parent], next = ours[id - 1] + 1;
    const FunctionId function = functions[theirs.function];
    // Runs of one program meet most paths in the same order, which saves looking them up.
    const bool follows = next < size() && nodes_[next].parent == parent && nodes_[next].function == function;
    ours[id] = follows ? next : child(parent, function);
    nodes_[ours[id]].stats += theirs.stats;
  }
  return ours;
}

std::vector<uint64_t> CallTree::self_times() const {
  std::vector<uint64_t> self(size());
  for (NodeId id = 1; id < size(); ++id) {
    const Node& node = nodes_[id];
    self[id] = node.stats.total;
    self[node.parent] -= std::min(self[node.parent], node.stats.total);
  }
  return self;
}

uint64_t CallTree::total() const {
  uint64_t sum = 0;
  for (NodeId id = 1; id < size(); ++id)
    if (nodes_[id].parent == kRoot) sum += nodes_[id].stats.total;
  return sum;
}

}  // namespace xraykit
