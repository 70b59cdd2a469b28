#include "explain/stopped_threads.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/open_stack.h"
#include "support/text.h"

namespace xraykit {
namespace {

using Activity = ThreadState::Activity;

std::string_view object_of(WaitKind kind) {
  switch (kind) {
    case WaitKind::kSleep:
      return "a sleep";
    case WaitKind::kLock:
      return "a lock";
    case WaitKind::kCondition:
      return "a condition";
    case WaitKind::kJoin:
      return "a join";
    case WaitKind::kChild:
      return "a child process";
    case WaitKind::kIo:
      return "a read or other I/O";
    default:
      return "something outside the instrumented code";
  }
}

class StoppedThreads {
 public:
  StoppedThreads(const Profile& profile, uint32_t process, uint32_t except_tid)
      : profile_(profile), process_(process) {
    for (const Thread& thread : profile.threads)
      if (thread.process == process && thread.tid != except_tid && !thread.open_stack.empty())
        threads_.emplace(thread.tid, &thread);
  }

  std::vector<Finding> describe() {
    std::vector<Finding> findings = find_deadlocks();
    std::vector<const Thread*> ranked;
    for (const auto& [tid, thread] : threads_) ranked.push_back(thread);
    // A thread that waits for another is seldom the cause, and an idle worker never is.
    std::ranges::stable_sort(ranked, {}, [&](const Thread* thread) {
      const ThreadState& state = thread->state;
      return std::tuple(!deadlocked_.contains(thread->tid), state.activity == Activity::kBlocked,
                        state.awaited_tid != 0 && !state.awaited_has_ended, ~thread->open_stack.back().start);
    });
    std::vector<std::vector<const Thread*>> groups;
    std::map<std::vector<uint64_t>, size_t> by_look;
    for (const Thread* thread : ranked) {
      const auto [entry, added] = by_look.try_emplace(look_of(*thread), groups.size());
      (added ? groups.emplace_back() : groups[entry->second]).push_back(thread);
    }
    for (const auto& group : groups) findings.push_back(describe_group(group));
    return findings;
  }

 private:
  std::string title(uint32_t tid) const { return thread_title(profile_, process_, tid); }

  const Thread* awaited_by(const Thread& thread) const {
    const auto other = threads_.find(thread.state.awaited_tid);
    return thread.state.activity == Activity::kBlocked && other != threads_.end() ? other->second : nullptr;
  }

  std::string awaited_text(const Thread& thread) const {
    const ThreadState& state = thread.state;
    const std::string other = state.awaited_tid == thread.tid ? "it" : title(state.awaited_tid);
    if (state.lock.empty())
      return state.awaited_tid != 0 ? "a join of " + other : std::string(object_of(state.wait));
    const std::string lock = (state.lock.starts_with("0x") ? "the lock at " : "the lock ") + state.lock;
    if (state.awaited_tid == 0) return lock;
    return fmt::format("{}, which {} {}", lock, other,
                       state.awaited_tid == thread.tid ? "holds itself"
                       : state.awaited_has_ended       ? "still held when it ended"
                                                       : "holds");
  }

  // Each thread waits for at most one other, so every circle is found by walking on from each.
  std::vector<Finding> find_deadlocks() {
    std::vector<Finding> findings;
    std::set<const Thread*> seen;
    for (const auto& [tid, start] : threads_) {
      std::vector<const Thread*> path;
      const Thread* thread = start;
      for (; thread != nullptr && seen.insert(thread).second; thread = awaited_by(*thread))
        path.push_back(thread);
      if (path.empty()) continue;
      const bool is_abandoned = path.back()->state.awaited_has_ended && !path.back()->state.lock.empty();
      const auto circle = is_abandoned ? path.end() - 1 : std::ranges::find(path, thread);
      if (circle == path.end()) continue;
      Finding& deadlock = findings.emplace_back(Finding{.kind = "deadlock", .text = "is deadlocked"});
      for (const Thread* member : std::span(circle, path.end())) {
        deadlocked_.insert(member->tid);
        deadlock.tids.push_back(member->tid);
        deadlock.details.push_back(fmt::format("{} waits for {}", title(member->tid), awaited_text(*member)));
      }
    }
    return findings;
  }

  std::vector<uint64_t> look_of(const Thread& thread) const {
    std::vector<uint64_t> look = {static_cast<uint64_t>(thread.state.activity),
                                  std::hash<std::string>()(thread.state.lock)};
    for (const Span& call : thread.open_stack)
      if (profile_.functions[call.function].kind != Function::Kind::kTestCase)
        look.push_back(uint64_t{call.function} << 32 | call.call_line);
    return look;
  }

  std::string activity_text(const Thread& thread, uint64_t duration) const {
    const std::string time = human_duration(duration);
    switch (thread.state.activity) {
      case Activity::kBlocked:
        return fmt::format("blocked for {} on {}", time, awaited_text(thread));
      case Activity::kPolling:
        return fmt::format("polling for {}, mostly in {}", time, object_of(thread.state.wait));
      case Activity::kRunning:
        return duration != 0 ? "spinning on a processor for " + time : "on a processor";
      default:
        return "stopped";
    }
  }

  Finding describe_group(const std::vector<const Thread*>& group) const {
    const Thread& first = *group.front();
    Finding finding = {.kind = "thread",
                       .place = group.size() == 1 ? title(first.tid) : human_count(group.size()) + " threads",
                       .stack = stack_of(first.open_stack, profile_.functions),
                       .stack_is_recorded = true,
                       .last_calls = first.last_calls};
    uint64_t shortest = UINT64_MAX;
    for (const Thread* thread : group) {
      finding.tids.push_back(thread->tid);
      shortest = std::min(shortest, thread->state.duration);
    }
    finding.text = activity_text(first, shortest);
    return finding;
  }

  const Profile& profile_;
  uint32_t process_;
  std::map<uint32_t, const Thread*> threads_;
  std::set<uint32_t> deadlocked_;
};

}  // namespace

std::vector<Finding> describe_threads(const Profile& profile, uint32_t process, uint32_t except_tid) {
  std::vector<Finding> findings = StoppedThreads(profile, process, except_tid).describe();
  for (Finding& finding : findings) finding.pid = profile.processes[process].pid;
  return findings;
}

std::string thread_title(const Profile& profile, uint32_t process, uint32_t tid) {
  const Process& owner = profile.processes[process];
  if (tid == owner.pid) return "the main thread";
  const auto thread = std::ranges::find_if(profile.threads, [&](const Thread& each) {
    return each.tid == tid && each.process == process && !owner.name.starts_with(each.name);
  });
  return fmt::format("thread {}{}", tid, thread != profile.threads.end() ? " (" + thread->name + ")" : "");
}

}  // namespace xraykit
