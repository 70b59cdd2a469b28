#pragma once

#include <span>
#include <vector>

#include "model/profile.h"

namespace xraykit {

// Adds up any number of profiles, all in nanoseconds, into one thread whose tree has a bounded size.
// Calls that find no room become Thread::pathless, so each function's own figures stay exact.
class ProfileSum {
 public:
  static constexpr NodeId kDefaultNodeLimit = 1'000'000;

  explicit ProfileSum(NodeId node_limit = kDefaultNodeLimit);

  // The result maps the functions of `profile` to the sum's.
  std::vector<FunctionId> add(const Profile& profile);
  // The same, without its histograms.
  std::vector<FunctionId> add_calls(const Profile& profile);
  const FunctionTable& functions() const { return sum_.functions; }

  Profile finish() &&;

 private:
  void add_tree(const CallTree& tree, std::span<const FunctionId> functions);
  void add_tree_within_limit(const CallTree& tree, std::span<const FunctionId> functions);
  bool has_room_for(const CallStats& new_path) const;
  void add_pathless(const PathlessCalls& calls);

  NodeId node_limit_;
  Profile sum_;
  tsl::robin_pg_map<uint64_t, size_t> pathless_by_edge_;
  bool lacks_cpu_ = false;
  uint64_t pathless_calls_ = 0;
};

}  // namespace xraykit
