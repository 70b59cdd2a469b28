// Pairs each exit with its entry, thread by thread, and repairs what real logs get wrong:
//
// - An exit that matches a frame below the top ends the frames above it too. An exception or longjmp left
// them.
// - An exit that matches no frame is skipped. Its entry came before the log began, the ring wrapped or the
//   process forked.
// - Records that a forked child wrote again are dropped.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "analysis/events/id_index.h"
#include "model/trace.h"

namespace xraykit {

struct MatchOptions {
  // llvm-xray's tables leave out calls that never returned. Those of a process that our runtime knows to have
  // died always count.
  bool drop_open_calls = false;
  bool stray_exit_ends_stack = false;  // As in `llvm-xray stack -k`.
};

struct Repairs {
  uint64_t stray_exits = 0;
  uint64_t missed_exits = 0;
  uint64_t open_calls = 0;
  uint64_t reversed_calls = 0;
  uint64_t repeated_records = 0;

  Notes notes(bool open_calls_dropped) const;
};

// Which functions are on one thread's stack. It is brought up to date only when an exit fails to match the
// top, so that sound logs pay nothing and broken ones stay linear.
class StackContents {
 public:
  void truncate(size_t depth);
  void push(int32_t function);
  bool contains(int32_t function) const;

 private:
  std::vector<int32_t> functions_;
  tsl::robin_map<uint64_t, uint64_t, IntegerHash> counts_;
};

// What a visitor is told of the place where something happened.
struct Whereabouts {
  uint32_t thread;  // Numbered from 0 by first appearance.
  uint32_t depth;   // 0 for a top-level call.
  uint64_t now;     // The timestamp, or the thread's latest if the clock stepped back.
};

enum class CallEnd : uint8_t { kReturned, kOpen, kOpenAndDropped };

// A Visitor has:
//   struct Call                       what it keeps for each open call; top-level calls get a default one as
//   caller Call enter(Whereabouts, int32_t function, Call& caller) void leave(Whereabouts, const Call&,
//   uint64_t duration, CallEnd) void detail(Whereabouts, const Event&, const EventBatch&)    optional:
//   arguments and custom events
template <typename Visitor>
class CallMatcher {
 public:
  CallMatcher(const Trace& trace, Visitor& visitor, const MatchOptions& options = {})
      : trace_(trace), visitor_(visitor), options_(options) {}

  void match(const EventBatch& batch) {
    if (trace_.may_repeat_records) look_for_fork(batch);
    for (const EventBatch::Run& run : batch.runs()) {
      Stack& stack = stack_of(run.thread);
      if (forked_)
        match_unrepeated(stack, batch, batch.events(run));
      else
        match_events(stack, batch, batch.events(run));
    }
  }

  // Ends the calls still open, innermost first, and says what was repaired.
  Notes finish() {
    const bool died = trace_.context.process.ending == Process::Ending::kAbrupt ||
                      trace_.context.process.ending == Process::Ending::kRunning;
    const bool drop = options_.drop_open_calls && !died;
    uint64_t latest = 0;
    for (const Stack& stack : stacks_) latest = std::max(latest, stack.now);
    for (Stack& stack : stacks_) {
      if (died) stack.now = latest;  // A thread that hung was in its calls to the end.
      repairs_.open_calls += stack.depth;
      while (stack.depth != 0) pop(stack, stack.now, drop ? CallEnd::kOpenAndDropped : CallEnd::kOpen);
    }
    return repairs_.notes(drop);
  }

  // Matches the whole trace.
  Notes run() {
    Notes notes = for_each_batch(trace_, [this](const EventBatch& batch) { match(batch); });
    return notes += finish();
  }

  std::span<const ThreadId> threads() const { return threads_; }

 private:
  struct Frame {
    uint64_t start = 0;
    int32_t function = 0;
    bool in_contents = true;
    typename Visitor::Call call{};
  };

  struct Stack {
    uint32_t thread = 0;
    uint32_t depth = 0;
    uint64_t now = 0;
    bool repeating = false;
    std::vector<Frame> frames = std::vector<Frame>(2);  // frames[0] is the caller of top-level calls.
    StackContents contents;
  };

  Stack& stack_of(ThreadId id) {
    if (!trace_.has_pids) id.pid = 0;
    const auto [entry, added] =
        by_id_.try_emplace(uint64_t{id.pid} << 32 | id.tid, static_cast<uint32_t>(stacks_.size()));
    if (added) {
      stacks_.push_back({.thread = entry->second});
      threads_.push_back(id);
    }
    return stacks_[entry->second];
  }

  // The hot loop. It keeps the stack's state in registers, and writes it back around anything unusual.
  void match_events(Stack& stack, const EventBatch& batch, std::span<const Event> events) {
    const uint32_t thread = stack.thread;
    uint32_t depth = stack.depth;
    uint64_t now = stack.now;
    Frame* frames = stack.frames.data();
    size_t room = stack.frames.size() - 1;
    for (const Event& event : events) {
      Frame& top = frames[depth];
      if (event.kind == Event::Kind::kEnter && !event.has_detail && depth < room) {
        now = std::max(now, event.tsc);
        frames[depth + 1] = {event.tsc, event.function, false,
                             visitor_.enter({thread, depth, now}, event.function, top.call)};
        ++depth;
      } else if (is_exit(event) && !event.has_detail && top.function == event.function && depth != 0 &&
                 event.tsc >= top.start) {
        now = std::max(now, event.tsc);
        visitor_.leave({thread, --depth, now}, top.call, event.tsc - top.start, CallEnd::kReturned);
      } else [[unlikely]] {
        stack.depth = depth;
        stack.now = now;
        match_unusual(stack, batch, event);
        depth = stack.depth;
        now = stack.now;
        frames = stack.frames.data();
        room = stack.frames.size() - 1;
      }
    }
    stack.depth = depth;
    stack.now = now;
  }

  static bool is_exit(const Event& event) {
    return event.kind == Event::Kind::kExit || event.kind == Event::Kind::kTailExit;
  }

  [[gnu::noinline]] void match_unusual(Stack& stack, [[maybe_unused]] const EventBatch& batch,
                                       const Event& event) {
    if (event.kind < Event::Kind::kCustom) stack.now = std::max(stack.now, event.tsc);
    if (is_exit(event))
      unwind(stack, event);
    else if (event.kind < Event::Kind::kCustom)
      push(stack, event);
    if constexpr (requires { &Visitor::detail; })
      if (event.has_detail) visitor_.detail({stack.thread, stack.depth, stack.now}, event, batch);
  }

  void push(Stack& stack, const Event& event) {
    if (stack.depth + size_t{1} == stack.frames.size()) stack.frames.resize(2 * stack.frames.size());
    const auto call = visitor_.enter({stack.thread, stack.depth, stack.now}, event.function,
                                     stack.frames[stack.depth].call);
    stack.frames[++stack.depth] = {event.tsc, event.function, false, call};
  }

  void pop(Stack& stack, uint64_t tsc, CallEnd end) {
    const Frame& frame = stack.frames[stack.depth--];
    if (tsc < frame.start) ++repairs_.reversed_calls;
    const uint64_t duration = std::max(tsc, frame.start) - std::min(tsc, frame.start);
    visitor_.leave({stack.thread, stack.depth, stack.now}, frame.call, duration, end);
  }

  void unwind(Stack& stack, const Event& exit) {
    if (!is_open(stack, exit.function)) {
      ++repairs_.stray_exits;
      while (options_.stray_exit_ends_stack && stack.depth != 0) pop(stack, exit.tsc, CallEnd::kReturned);
      return;
    }
    for (; stack.frames[stack.depth].function != exit.function; ++repairs_.missed_exits)
      pop(stack, exit.tsc, CallEnd::kReturned);
    pop(stack, exit.tsc, CallEnd::kReturned);
  }

  static bool is_open(Stack& stack, int32_t function) {
    if (stack.depth != 0 && stack.frames[stack.depth].function == function) return true;
    uint32_t known = stack.depth;
    while (!stack.frames[known].in_contents) --known;
    stack.contents.truncate(known);
    while (known < stack.depth) {
      stack.frames[++known].in_contents = true;
      stack.contents.push(stack.frames[known].function);
    }
    return stack.contents.contains(function);
  }

  void look_for_fork(const EventBatch& batch) {
    for (const EventBatch::Run& run : batch.runs())
      forked_ |= run.thread.pid != (threads_.empty() ? batch.runs().front().thread : threads_.front()).pid;
  }

  // A repeat starts where a thread's time steps back, and lasts until time passes the latest seen.
  void match_unrepeated(Stack& stack, const EventBatch& batch, std::span<const Event> events) {
    if (events.front().tsc > stack.now && std::ranges::is_sorted(events, {}, &Event::tsc)) {
      stack.repeating = false;
      return match_events(stack, batch, events);
    }
    for (const Event& event : events) {
      if (event.tsc != stack.now) stack.repeating = event.tsc < stack.now;
      if (stack.repeating)
        ++repairs_.repeated_records;
      else
        match_unusual(stack, batch, event);
    }
  }

  const Trace& trace_;
  Visitor& visitor_;
  MatchOptions options_;
  std::vector<Stack> stacks_;
  std::vector<ThreadId> threads_;
  tsl::robin_map<uint64_t, uint32_t, IntegerHash> by_id_;
  bool forked_ = false;
  Repairs repairs_;
};

}  // namespace xraykit
