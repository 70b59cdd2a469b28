#pragma once

#include <tsl/robin_map.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "model/function.h"
#include "support/hash.h"

namespace xraykit {

using NodeId = uint32_t;

// The calls along one path. Times are in the profile's ticks.
struct CallStats {
  uint64_t count = 0;       // Calls begun. Zero for a frame inherited over fork.
  uint64_t timed = 0;       // How many of them were timed.
  uint64_t unfinished = 0;  // How many of them never returned.
  uint64_t total = 0;       // Callees included.
  uint64_t overhead = 0;    // The tracer's estimated cost within the self time.
  uint64_t min = UINT64_MAX;
  uint64_t max = 0;
  uint64_t leaf_count = 0;  // The calls that made no call, and their time. Only a stream of events tells.
  uint64_t leaf_total = 0;
  uint64_t off_cpu = 0;  // Of the self time: asleep, blocked, or waiting for a processor.
  uint64_t wait = 0;     // Of that: asleep or blocked.
  uint64_t guessed = 0;  // Of the count: calls of the function that are on this path by estimate.
  // For a project's function in a recording: when its first and last timed calls began, in nanoseconds since
  // its process did. Zero if that is not known.
  uint64_t first_call = 0, last_call = 0;

  // Given the self time: that without the tracer's, and that on a processor without the tracer's.
  uint64_t net(uint64_t self) const { return self - std::min(self, overhead); }
  uint64_t cpu(uint64_t self) const { return net(self) - std::min(net(self), off_cpu); }

  CallStats& operator+=(const CallStats& other);
  bool operator==(const CallStats&) const = default;
};

// Call paths and their statistics. Node 0 is a root that stands for no function, and a parent's id is
// below its children's, so a plain loop visits a tree of any depth from either end.
class CallTree {
 public:
  static constexpr NodeId kRoot = 0;

  struct Node {
    NodeId parent = kRoot;
    FunctionId function = 0;
    CallStats stats;
  };

  // The node for `function` called from `parent`, added if it is new.
  NodeId child(NodeId parent, FunctionId function) {
    const auto known = children_.find(uint64_t{parent} << 32 | function);
    return known != children_.end() ? known->second : add_child(parent, function);
  }
  bool has_child(NodeId parent, FunctionId function) const {
    return children_.contains(uint64_t{parent} << 32 | function);
  }
  void reserve(size_t nodes) {
    nodes_.reserve(nodes);
    children_.reserve(nodes);
  }

  NodeId intern_path(std::span<const FunctionId> leaf_to_root);
  std::vector<FunctionId> expand_path(NodeId node) const;  // Leaf to root.

  // Adds `other`, whose function i is our functions[i]. The result maps its nodes to ours.
  std::vector<NodeId> merge(const CallTree& other, std::span<const FunctionId> functions);

  Node& operator[](NodeId id) { return nodes_[id]; }
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  bool empty() const { return nodes_.size() <= 1; }

  // By node: its total less its children's, never below zero.
  std::vector<uint64_t> self_times() const;
  // The time of all top-level calls.
  uint64_t total() const;

  // Depth first, without recursion, children in order of creation. The root is not visited.
  template <typename Enter, typename Leave>
  void walk(Enter enter, Leave leave) const {
    std::vector<NodeId> first_child(size(), kRoot), next_sibling(size(), kRoot);
    for (NodeId id = size(); id-- > 1;) next_sibling[id] = std::exchange(first_child[nodes_[id].parent], id);
    for (NodeId id = empty() ? kRoot : first_child[kRoot]; id != kRoot;) {
      enter(id);
      NodeId next = first_child[id];
      for (; next == kRoot && id != kRoot; id = nodes_[id].parent) {
        leave(id);
        next = next_sibling[id];
      }
      id = next;
    }
  }

 private:
  NodeId add_child(NodeId parent, FunctionId function);

  std::vector<Node> nodes_ = std::vector<Node>(1);
  tsl::robin_map<uint64_t, NodeId, IntegerHash> children_;
};

}  // namespace xraykit
