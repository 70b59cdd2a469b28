#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "analysis/deep_paths.h"
#include "analysis/events/durations.h"
#include "analysis/events/stored_events.h"
#include "analysis/events/tally.h"
#include "analysis/profile_merge.h"
#include "read/xray/profiling_file.h"
#include "support/error.h"

namespace xraykit {
namespace {

// One thread on which "main" calls `callee`.
Profile one_call(uint32_t tid, const std::string& callee, uint64_t time) {
  Profile profile = {.processes = {{}}};
  const FunctionId leaf = profile.functions.intern(named_function(callee, Function::Kind::kCode));
  const FunctionId root = profile.functions.intern(named_function("main", Function::Kind::kCode));
  add_block(profile, {.tid = tid, .paths = {{{root}, 1, time + 1}, {{leaf, root}, 2, time}}});
  return profile;
}

const CallStats& stats_of(Profile& profile, size_t thread, const std::vector<std::string>& leaf_to_root) {
  std::vector<FunctionId> path;
  for (const std::string& name : leaf_to_root)
    path.push_back(profile.functions.intern(named_function(name, Function::Kind::kCode)));
  CallTree& tree = profile.threads.at(thread).tree;
  return tree[tree.intern_path(path)].stats;
}

TEST_CASE("a path is interned once and expands again") {
  CallTree tree;
  const std::vector<FunctionId> path = {3, 2, 2, 1};
  const NodeId node = tree.intern_path(path);
  CHECK(tree.intern_path(path) == node);
  CHECK(tree.expand_path(node) == path);
  CHECK(tree.size() == 5);
}

TEST_CASE("an empty block, and a file with no magic number, are errors") {
  Profile profile;
  CHECK_THROWS_AS(add_block(profile, {.tid = 1}), Error);
  CHECK_THROWS_AS(read_profiling_file({"file", std::string(64, 'x')}), Error);
}

TEST_CASE("a copy of a profile stands alone, and a moved one keeps its paths") {
  Profile original = one_call(1, "f", 10);
  Profile copy = original;
  original.threads[0].tree[1].stats.count = 99;
  original = {};
  Profile moved = std::move(copy);
  CHECK(stats_of(moved, 0, {"main"}).count == 1);
  CHECK(stats_of(moved, 0, {"f", "main"}).total == 10);
}

TEST_CASE("both merges fold") {
  const std::vector<Profile> parts = {one_call(1, "f", 10), one_call(2, "f", 20), one_call(1, "g", 40)};
  Profile by_thread = std::accumulate(parts.begin(), parts.end(), Profile{}, merge_by_thread);
  REQUIRE(by_thread.threads.size() == 2);
  CHECK(stats_of(by_thread, 0, {"main"}).total == 52);
  CHECK(stats_of(by_thread, 0, {"g", "main"}).total == 40);
  CHECK(stats_of(by_thread, 1, {"f", "main"}).total == 20);

  Profile by_stack = std::accumulate(parts.begin(), parts.end(), Profile{}, merge_by_stack);
  REQUIRE(by_stack.threads.size() == 1);
  CHECK(stats_of(by_stack, 0, {"f", "main"}).count == 4);
  CHECK(stats_of(by_stack, 0, {"main"}).total == 73);
}

TEST_CASE("a timeline becomes a trace and folds back, and folding deep paths keeps the totals") {
  Profile source = {.processes = {{.pid = 1}}, .threads = {{.tid = 1}}};
  const FunctionId function = source.functions.intern(named_function("f", Function::Kind::kCode));
  for (uint32_t depth = 0; depth < 50; ++depth)
    source.threads[0].timeline.push_back({depth + 1, 200 - 2 * depth, function, depth});
  Profile folded = tally_trace(trace_of_timeline(source));
  CHECK(folded.threads.at(0).timeline == source.threads[0].timeline);

  flatten_deep_paths(folded, 10);
  const std::vector<uint64_t> self = folded.threads[0].tree.self_times();
  CHECK(self.size() == 13);
  CHECK(std::accumulate(self.begin(), self.end(), uint64_t{0}) == 200);
  CHECK(folded.threads[0].tree[12].stats.count == 40);
}

TEST_CASE("percentiles are those of the sorted durations, however they were stored and merged") {
  std::mt19937_64 random(1);
  for (const size_t count : {1, 2, 255, 256, 3000, 20000}) {
    for (const uint64_t spread : {uint64_t{3}, uint64_t{2000}, uint64_t{1} << 40}) {
      std::vector<uint64_t> all(count);
      Durations halves[2];
      for (uint64_t& duration : all)
        halves[random() % 2].add(duration = random() % (random() % 5 == 0 ? 50 * spread : spread));
      std::ranges::sort(all);
      const Latency expected = {count,
                                all.front(),
                                all[count / 2],
                                all[count * 9 / 10],
                                all[count * 99 / 100],
                                all.back(),
                                std::accumulate(all.begin(), all.end(), uint64_t{0})};
      CHECK((halves[0] += halves[1]).summarize() == expected);
    }
  }
}

}  // namespace
}  // namespace xraykit
