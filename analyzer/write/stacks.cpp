#include "write/stacks.h"

#include <algorithm>
#include <set>
#include <span>

#include "analysis/deep_paths.h"
#include "support/text.h"

namespace xraykit {
namespace {

// A path on which calls ended without calling on.
struct Leaf {
  const CallTree* tree;
  NodeId node;
  uint64_t count;
  uint64_t sum;
};

// Only a stream of events tells which calls made no call. Other inputs rank each path by its self time.
void collect_leaves(const CallTree& tree, std::vector<Leaf>& leaves) {
  const size_t before = leaves.size();
  for (NodeId id = 1; id < tree.size(); ++id)
    if (const CallStats& stats = tree[id].stats; stats.leaf_count != 0)
      leaves.push_back({&tree, id, stats.leaf_count, stats.leaf_total});
  if (leaves.size() != before) return;
  const std::vector<uint64_t> self = tree.self_times();
  for (NodeId id = 1; id < tree.size(); ++id)
    if (tree[id].stats.count != 0 || self[id] != 0)
      leaves.push_back({&tree, id, tree[id].stats.count, self[id]});
}

std::string column_name(const Function& function, NameStyle names) {
  constexpr size_t kWidth = 60;
  const std::string name = printed_name(function, names);
  if (names == NameStyle::kFull || name.size() <= kWidth) return name;
  // Functions differ most in their own names, so the parameters go first, and then the scope. llvm-xray cuts
  // the end.
  const size_t own_end = name.find('(', 1);
  if (function.xray_id != 0 || own_end == name.npos || own_end <= kWidth - 3)
    return ellipsized(name, kWidth - 3);
  return "..." + valid_utf8(name.substr(own_end - (kWidth - 3), kWidth - 3));
}

void write_path(const FunctionTable& functions, const Leaf& leaf, NameStyle names, Output& out) {
  const CallTree& tree = *leaf.tree;
  std::vector<NodeId> path;
  for (NodeId id = leaf.node; id != CallTree::kRoot; id = tree[id].parent) path.push_back(id);
  std::ranges::reverse(path);
  out.print("{:<5} {:<60} {:>12} {:>16}\n", "lvl", "function", "count", "sum");
  for (size_t level = 0; level < path.size(); ++level) {
    const CallTree::Node& node = tree[path[level]];
    const bool last = path[level] == leaf.node;
    out.print("#{:<4} {:<60} {:>12} {:>16}\n", level, column_name(functions[node.function], names),
              last ? leaf.count : node.stats.count - node.stats.leaf_count,
              last ? leaf.sum : node.stats.total - node.stats.leaf_total);
  }
  out.write("\n");
}

// One report: of all threads, or of one.
struct Ranking {
  const Thread* thread;
  size_t paths;
  std::vector<Leaf> by_sum, by_count;
};

std::vector<Leaf> top_ten(std::span<const Leaf> leaves, uint64_t Leaf::* value) {
  std::vector<Leaf> top(std::min<size_t>(10, leaves.size()));
  std::partial_sort_copy(leaves.begin(), leaves.end(), top.begin(), top.end(),
                         [&](const Leaf& a, const Leaf& b) {
                           return std::tie(b.*value, a.tree, a.node) < std::tie(a.*value, b.tree, b.node);
                         });
  return top;
}

Ranking rank(std::span<const Thread> threads) {
  std::vector<Leaf> leaves;
  for (const Thread& thread : threads) collect_leaves(thread.tree, leaves);
  return {threads.data(), leaves.size(), top_ten(leaves, &Leaf::sum), top_ten(leaves, &Leaf::count)};
}

std::vector<Ranking> rankings(const Profile& profile, bool per_thread) {
  if (!per_thread) return {rank(profile.threads)};
  std::vector<Ranking> all;
  for (const Thread& thread : profile.threads)
    if (!thread.tree.empty()) all.push_back(rank({&thread, 1}));
  return all;
}

}  // namespace

void write_top_stacks(const Profile& profile, bool per_thread, NameStyle names, Output& out) {
  for (const auto& [thread, paths, by_sum, by_count] : rankings(profile, per_thread)) {
    if (per_thread)
      out.print("Thread {}{}:\n", thread->tid,
                thread->name.empty() ? "" : " (" + printable(thread->name) + ")");
    out.print("\nUnique Stacks: {}\nTop 10 Stacks by leaf sum:\n\n", paths);
    for (const Leaf& leaf : by_sum) {
      out.print("Sum: {}\n", leaf.sum);
      write_path(profile.functions, leaf, names, out);
    }
    out.write("\nTop 10 Stacks by leaf count:\n\n");
    for (const Leaf& leaf : by_count) {
      out.print("Count: {}\n", leaf.count);
      write_path(profile.functions, leaf, names, out);
    }
    out.write(per_thread ? "\n\n" : "\n");
  }
}

std::vector<FunctionId> functions_in_top_stacks(const Profile& profile, bool per_thread) {
  std::set<FunctionId> shown;
  for (const Ranking& ranking : rankings(profile, per_thread))
    for (const auto* leaves : {&ranking.by_sum, &ranking.by_count})
      for (const Leaf& leaf : *leaves)
        for (const FunctionId function : leaf.tree->expand_path(leaf.node)) shown.insert(function);
  return {shown.begin(), shown.end()};
}

void write_stacks_text(const Profile& profile, Output& out) {
  Profile merged = {.functions = profile.functions, .threads = {{.tree = profile.combined_tree()}}};
  flatten_deep_paths(merged);
  write_top_stacks(merged, false, NameStyle::kUsual, out);
  for (const Note& note : merged.notes.all()) out.print("{}\n\n", note.message());
  write_open_stacks(profile, NameStyle::kUsual, out);
}

}  // namespace xraykit
