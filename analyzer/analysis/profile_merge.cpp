#include "analysis/profile_merge.h"

#include <numeric>
#include <unordered_map>

#include "support/error.h"

namespace xraykit {

void add_block(Profile& profile, const ProfileBlock& block) {
  if (block.paths.empty()) throw Error("the block of thread {} is empty", block.tid);
  Thread thread = {.process = block.process, .tid = block.tid};
  for (const ProfileBlock::Path& path : block.paths) {
    if (path.leaf_to_root.empty()) throw Error("the block of thread {} has an empty path", block.tid);
    CallStats& stats = thread.tree[thread.tree.intern_path(path.leaf_to_root)].stats;
    stats.total += path.time;
    if (path.count == 0) continue;
    const uint64_t average = path.time / path.count;
    stats += {.count = path.count, .timed = path.count, .min = average, .max = average};
    profile.latency(path.leaf_to_root.front()).add(average, path.count);
  }
  profile.threads.push_back(std::move(thread));
}

Profile merge_by_thread(Profile first, Profile second) {
  first.append(std::move(second));
  std::vector<FunctionId> same(first.functions.size());
  std::iota(same.begin(), same.end(), 0);
  std::unordered_map<uint32_t, size_t> by_tid;
  for (Thread& thread : std::exchange(first.threads, {})) {
    const auto [entry, added] = by_tid.try_emplace(thread.tid, first.threads.size());
    if (added) {
      first.threads.push_back(std::move(thread));
      continue;
    }
    Thread& merged = first.threads[entry->second];
    merged.tree.merge(thread.tree, same);
    merged.pathless.append_range(thread.pathless);
    merged.marks.append_range(thread.marks);
    merged.timeline.clear();
    merged.open_stack.clear();
  }
  return first;
}

Profile merge_by_stack(Profile first, Profile second) {
  for (Profile* profile : {&first, &second})
    for (Thread& thread : profile->threads) {
      thread.tid = 0;
      thread.name.clear();
    }
  return merge_by_thread(std::move(first), std::move(second));
}

}  // namespace xraykit
