#include "analysis/unplaced_calls.h"

namespace xraykit {
namespace {

using FirstPaths = tsl::robin_map<uint64_t, NodeId, IntegerHash>;

uint64_t place_key(NodeId test_case, FunctionId function) { return uint64_t{test_case} << 32 | function; }

// A case is known here by its node, and "outside all cases" by the root.
FirstPaths find_first_paths(const CallTree& tree, const FunctionTable& functions) {
  FirstPaths first(2 * size_t{tree.size()});
  std::vector<NodeId> cases(tree.size(), CallTree::kRoot);
  for (NodeId id = 1; id < tree.size(); ++id) {
    const auto& [parent, function, stats] = tree[id];
    const bool is_case = parent == CallTree::kRoot && functions[function].kind == Function::Kind::kTestCase;
    cases[id] = is_case ? id : cases[parent];
    first.try_emplace(place_key(cases[id], function), id);
  }
  return first;
}

void place_in(Thread& thread, FunctionTable& functions) {
  CallTree& tree = thread.tree;
  const FirstPaths first = find_first_paths(tree, functions);
  size_t paths = tree.size();
  for (const UnplacedCalls& group : thread.unplaced) paths += group.entries.size();
  tree.reserve(paths);
  for (const UnplacedCalls& group : std::exchange(thread.unplaced, {})) {
    const auto ours = [&](FunctionId function) { return functions.intern((*group.functions)[function]); };
    const NodeId top = group.test_case == UnplacedCalls::kNone
                           ? CallTree::kRoot
                           : tree.child(CallTree::kRoot, ours(group.test_case));
    tsl::robin_map<FunctionId, NodeId, IntegerHash> added(2 * group.entries.size());
    const auto path_of = [&](FunctionId caller) {
      if (const auto earlier = added.find(caller); earlier != added.end()) return earlier->second;
      const auto known =
          caller == UnplacedCalls::kNone ? first.end() : first.find(place_key(top, ours(caller)));
      return known != first.end() ? known->second : top;
    };
    for (const auto& [function, caller, calls] : group.entries) {
      const NodeId path = tree.child(path_of(caller), ours(function));
      tree[path].stats += {.count = calls, .guessed = calls};
      added.try_emplace(function, path);
    }
  }
}

}  // namespace

void place_counted_calls(Profile& profile) {
  for (Thread& thread : profile.threads)
    if (!thread.unplaced.empty()) place_in(thread, profile.functions);
}

}  // namespace xraykit
