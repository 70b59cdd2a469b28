#include "analysis/start_up.h"

#include <algorithm>

#include "analysis/library_folding.h"

namespace xraykit {
namespace {

constexpr uint64_t kMostCallsKept = 500;

// By node: whether it lies under a top-level call that is no test case, and has a framework's call in it.
// On the main thread, a top-level call of any library was made by a framework that is not instrumented.
std::vector<bool> find_start_up(const CallTree& tree, const FunctionTable& functions, bool is_main) {
  std::vector<NodeId> tops(tree.size());
  std::vector<bool> marked(tree.size());
  for (NodeId id = 1; id < tree.size(); ++id) {
    tops[id] = tree[id].parent == CallTree::kRoot ? id : tops[tree[id].parent];
    const Function& function = functions[tree[id].function];
    if ((origin_of(function) == Origin::kTestFramework ||
         (is_main && tops[id] == id && is_library(function))) &&
        functions[tree[tops[id]].function].kind != Function::Kind::kTestCase)
      marked[tops[id]] = true;
  }
  for (NodeId id = 1; id < tree.size(); ++id) marked[id] = marked[tops[id]];
  return marked;
}

void drop_library_spans(Thread& thread, const FunctionTable& functions, const std::vector<bool>& library) {
  std::vector<Span> kept;
  for (auto top = thread.timeline.begin(); top != thread.timeline.end();) {
    const auto end =
        std::find_if(top + 1, thread.timeline.end(), [](const Span& span) { return span.depth == 0; });
    if (functions[top->function].kind == Function::Kind::kTestCase)
      kept.insert(kept.end(), top, end);
    else if (const std::vector<Span> own = fold_library({top, end}, library);
             own.size() > 1 || !is_library(functions[top->function]))
      kept.append_range(own);
    top = end;
  }
  thread.timeline = std::move(kept);
}

// Returns how many calls lost their paths.
uint64_t condense(Thread& thread, Profile& profile) {
  const std::vector<bool> is_start_up =
      find_start_up(thread.tree, profile.functions, thread.tid == profile.processes[thread.process].pid);
  uint64_t start_up_calls = 0;
  for (NodeId id = 1; id < thread.tree.size(); ++id)
    start_up_calls += is_start_up[id] ? thread.tree[id].stats.count : 0;
  if (start_up_calls <= kMostCallsKept) return 0;
  const FunctionId framework = profile.functions.intern(test_framework_function());
  // A test file's initializers are nearly all registrations.
  std::vector<bool> library = library_functions(profile.functions);
  for (FunctionId id = 0; id < library.size(); ++id)
    library[id] = library[id] || is_static_initializer(profile.functions[id]);
  const CallTree tree = std::exchange(thread.tree, {});
  const std::vector<uint64_t> self = tree.self_times();
  std::vector<NodeId> places(tree.size(), CallTree::kRoot);
  tsl::robin_map<uint64_t, size_t, IntegerHash> rows;  // By caller and callee.
  uint64_t calls = 0;
  for (NodeId id = 1; id < tree.size(); ++id) {
    const auto& [parent, function, stats] = tree[id];
    if (!is_start_up[id] || !library[function]) {
      thread.tree[places[id] = thread.tree.child(places[parent], function)].stats += stats;
      continue;
    }
    const bool is_top = parent == CallTree::kRoot;
    CallTree::Node& owner =
        thread.tree[places[id] = is_top ? thread.tree.child(parent, framework) : places[parent]];
    owner.stats += {.total = is_top ? stats.total : 0,
                    .overhead = std::min(stats.overhead, self[id]),
                    .off_cpu = stats.off_cpu,
                    .wait = stats.wait};
    const auto [row, added] =
        rows.try_emplace(uint64_t{owner.function} << 32 | function, thread.pathless.size());
    if (added) thread.pathless.push_back({.caller = owner.function, .callee = function});
    thread.pathless[row->second].stats += {.count = stats.count, .guessed = stats.guessed};
    calls += stats.count;
  }
  drop_library_spans(thread, profile.functions, library);
  return calls;
}

}  // namespace

const FunctionRef& test_framework_function() {
  static const FunctionRef function = named_function("(test framework)", Function::Kind::kSpan);
  return function;
}

void condense_start_up(Profile& profile) {
  // A test that stopped before its case began, or after it, is explained by just these calls.
  const auto has_case = [&](const Thread& thread) {
    for (NodeId id = 1; id < thread.tree.size(); ++id)
      if (profile.functions[thread.tree[id].function].kind == Function::Kind::kTestCase) return true;
    return false;
  };
  const auto is_case = [&](const Span& span) {
    return profile.functions[span.function].kind == Function::Kind::kTestCase;
  };
  uint64_t calls = 0;
  for (Thread& thread : profile.threads)
    if (has_case(thread) && (thread.open_stack.empty() || is_case(thread.open_stack.front())))
      calls += condense(thread, profile);
  if (calls == 0) return;

  std::vector<bool> is_timed(profile.functions.size());
  for (const Thread& thread : profile.threads) {
    for (NodeId id = 1; id < thread.tree.size(); ++id) is_timed[thread.tree[id].function] = true;
    for (const PathlessCalls& pathless : thread.pathless)
      if (pathless.stats.max != 0) is_timed[pathless.callee] = true;
  }
  for (FunctionId id = 0; id < profile.latencies.size(); ++id)
    if (!is_timed[id]) profile.latencies[id] = {};
  profile.notes.add({"start_up_condensed",
                     "library calls of the test framework's start-up and shutdown are counted, and their "
                     "time is their callers'",
                     calls});
}

}  // namespace xraykit
