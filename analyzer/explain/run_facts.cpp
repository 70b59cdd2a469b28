#include "explain/run_facts.h"

#include <algorithm>

#include "analysis/library_folding.h"

namespace xraykit {
namespace {

struct ThreadCalls {
  struct Calls {
    uint64_t first = UINT64_MAX, last = 0, count = 0, timed = 0;
  };
  FunctionId start = 0;
  uint64_t started = UINT64_MAX;
  bool is_main = false;
  std::map<FunctionId, Calls> by_function;
};

// `ids` has those of the project's functions.
ThreadCalls add_thread(const Thread& thread, uint64_t origin,
                       const std::vector<std::optional<FunctionId>>& ids, RunFacts& facts) {
  ThreadCalls own;
  std::vector<std::optional<FunctionId>> owners(thread.tree.size());
  for (NodeId id = 1; id < thread.tree.size(); ++id) {
    const auto& [parent, function, stats] = thread.tree[id];
    owners[id] = ids[function] ? ids[function] : owners[parent];
    if (!ids[function] || stats.count == 0) continue;
    const FunctionId shared = *ids[function];
    RunFacts::Reach& reach = facts.reached[shared];
    const uint64_t first = stats.first_call != 0 ? origin + stats.first_call : UINT64_MAX;
    if (first < reach.first || reach.calls == 0) reach = {reach.calls, first, owners[parent]};
    reach.calls += stats.count;
    ThreadCalls::Calls& calls = own.by_function[shared];
    calls = {std::min(calls.first, first), std::max(calls.last, origin + stats.last_call),
             calls.count + stats.count, calls.timed + stats.timed};
    if (first < own.started) std::tie(own.start, own.started) = std::pair(shared, first);
  }
  for (const PathlessCalls& calls : thread.pathless)
    if (ids[calls.callee] && calls.stats.count != 0)
      facts.reached[*ids[calls.callee]].calls += calls.stats.count;
  return own;
}

}  // namespace

RunFacts facts_of(const Profile& profile, FunctionTable& shared) {
  std::vector<std::optional<FunctionId>> ids(profile.functions.size());
  for (FunctionId id = 0; id < ids.size(); ++id)
    if (profile.functions[id].kind == Function::Kind::kCode && !is_library(profile.functions[id]))
      ids[id] = shared.intern(profile.functions.ref(id));

  RunFacts facts;
  std::vector<ThreadCalls> threads;
  const auto first = std::ranges::min_element(profile.processes, {}, &Process::start);
  for (const Thread& thread : profile.threads)
    threads.emplace_back(add_thread(thread, profile.processes[thread.process].start, ids, facts)).is_main =
        thread.tid == first->pid;
  std::ranges::sort(threads, {}, &ThreadCalls::started);
  std::map<FunctionId, uint32_t> alike;
  for (const ThreadCalls& thread : threads) {
    const RunFacts::Role role = {thread.start, alike[thread.start]++, thread.is_main};
    for (const auto& [function, calls] : thread.by_function) {
      if (calls.first == UINT64_MAX) continue;
      facts.events[{role, function, false}] = calls.first;
      // The last call of a hot function was only counted.
      if (calls.count > 1 && calls.timed == calls.count) facts.events[{role, function, true}] = calls.last;
    }
  }
  for (const Incident& incident : profile.incidents)
    if (incident.kind == Incident::Kind::kAssertion)
      facts.failed_at = std::min(facts.failed_at, incident.time);
  return facts;
}

}  // namespace xraykit
