#include "runtime/recorder/timing.h"

#include <sys/resource.h>

#include <algorithm>

#include "runtime/core/call_stack.h"
#include "runtime/recorder/latencies.h"
#include "runtime/recorder/paths.h"
#include "runtime/recorder/timeline.h"

namespace xraykit::runtime {
namespace {

// A path with this share of the run is worth a closer estimate.
constexpr uint32_t kMajorShare = 16, kLongestMajorPeriod = 48;
// Node::recent_ticks is this much finer than a tick, and averages as many calls.
constexpr unsigned kAverageBits = 7;
// A path is timed in full for its first calls, and for fewer once the thread has timed plenty.
constexpr int64_t kProofCalls = 1024, kLaterProofCalls = 128;
constexpr uint64_t kPlentyOfCalls = 1 << 17;
// With this many timed calls in the last two ticks, the latest of them dates an untimed call closely.
constexpr uint64_t kDenseCalls = 256;

struct Durations {
  uint32_t between_samples;  // A path's period is this over its typical duration, which bounds the cost.
  uint32_t surprising;       // A sample this long brings the next ones closer.
  uint32_t longest_weighed;
  uint32_t worth_drawing;  // Gets its untimed callers onto the timeline.
  uint32_t long_call;      // Across a tick, it stands for itself alone.
  uint64_t two_ticks;
};

Durations g_ticks;

uint32_t next_random(LaneState& state, uint32_t bound) {
  state.random = state.random * 6364136223846793005 + 1442695040888963407;
  return static_cast<uint32_t>((state.random >> 32) * bound >> 32);
}

uint32_t weighed(uint64_t duration) {
  return static_cast<uint32_t>(std::min<uint64_t>(duration, g_ticks.longest_weighed));
}

constexpr unsigned kLongTimeShift = 12;

// Calls that are rare for sampling and short for the coarse clock would mostly be missed. Where several of
// those that were caught make up much of a path's time, it is not short after all.
bool is_ruled_by_long_calls(const Node& node) {
  const uint64_t long_ticks = uint64_t{node.long_time} << kLongTimeShift;
  return long_ticks > 2 * node.max && long_ticks * 8 > node.exact_ticks + node.sampled_ticks;
}

[[gnu::noinline]] void become_hot(Thread& thread, Node& node) {
  const TracerTime booked(thread, thread.top - 1);
  node.flags |= Node::kHot;
  node.recent_ticks = weighed(node.exact_ticks / node.exact_calls) << kAverageBits;
  thread.paths.favour(path_key(thread.top[-1].context, key_of_site(node.site)));
  add_short_bins(thread, node);
}

[[gnu::always_inline]] inline void choose_next_sample(Thread& thread, Node& node, uint64_t duration) {
  LaneState& state = lane_of(thread);
  if ((node.flags & Node::kHot) == 0) {
    const int64_t proof = state.timed_calls < kPlentyOfCalls ? kProofCalls : kLaterProofCalls;
    const bool is_proved = static_cast<int64_t>(node.exact_calls) >= proof || state.fixed_period > 1;
    if (!is_proved || thread.top->has(Frame::kNamedSpan)) return;
    become_hot(thread, node);
  }
  uint32_t period = state.fixed_period;
  if (period == 1) return;
  if (period == 0) {
    // A moving average, which takes in surprises faster than it forgets them.
    const uint32_t sample = weighed(duration),
                   boost = sample > g_ticks.surprising && node.period > 1 ? 16 : 1;
    node.recent_ticks += sample * boost - (node.recent_ticks >> kAverageBits);
    const bool is_major = node.sampled_ticks > state.lane->last_activity / kMajorShare;
    period = std::clamp(g_ticks.between_samples / ((node.recent_ticks >> kAverageBits) + 1), 1U,
                        is_major ? kLongestMajorPeriod : kLongestPeriod);
    if (duration > g_ticks.long_call && thread.top->has(Frame::kSeenTick) && !state.was_preempted)
      node.long_time += static_cast<uint32_t>(duration >> kLongTimeShift);
    if (is_ruled_by_long_calls(node)) period = 1;
  }
  node.period = static_cast<uint16_t>(period);
  // Random gaps cannot fall in step with periodic work.
  node.skip(next_random(state, 2 * period - 1));
}

// A folded node has no one parent, so the runtime must say whose time this was.
[[gnu::noinline]] void attribute_folded_time(Thread& thread, Node& node, uint64_t ticks) {
  const Frame* caller = recorded_frame(thread, thread.top - 1);
  if (caller != nullptr && (node_at(caller->node).flags & Node::kFolded) == 0)
    node_at(caller->node).folded_ticks += ticks;
  constexpr size_t kDeepestSearch = 4096;
  const Frame* const end = thread.top - std::min(thread.depth(), kDeepestSearch);
  for (const Frame* frame = thread.top - 1; frame > end; --frame) {
    if (node_at(frame->node).site != node.site) continue;
    node.folded_ticks += ticks;
    return;
  }
}

[[gnu::always_inline]] inline void add_timed_call(Thread& thread, Node& node, uint64_t duration,
                                                  bool is_sample) {
  LaneState& state = lane_of(thread);
  const uint64_t weight = is_sample ? node.period : 1;
  if (is_sample) {
    node.sampled_ticks += duration * weight;
    node.sampled_weight += weight;
    ++node.sampled_calls;
  } else {
    node.exact_ticks += duration;
    ++node.exact_calls;
  }
  node.min = std::min(node.min, duration);
  node.max = std::max(node.max, duration);
  ++state.timed_calls;
  add_latency(thread, node, duration, weight);
  if ((node.flags & Node::kFolded) != 0) attribute_folded_time(thread, node, duration * weight);
  choose_next_sample(thread, node, duration);
}

// A caller that was not timed gets the start of its callee, the latest that it can have had.
[[gnu::noinline]] void draw(Thread& thread, uint64_t start, uint64_t duration) {
  if (!thread.top->has(Frame::kDrawn) && duration < g_ticks.worth_drawing) return;
  for (Frame* frame = thread.top; !frame->has(Frame::kDrawn); --frame) {
    if (frame->start() == 0) {
      frame->set_start(frame[1].start());
      frame->state |= Frame::kCloseGuess;
    }
    frame->state |= Frame::kDrawn;
  }
  add_span(thread, start, duration);
}

[[gnu::always_inline]] inline void stamp_top(Thread& thread, const Node& node, uint64_t flags) {
  const uint64_t drawn = thread.top[-1].state & Frame::kDrawn;
  if (is_transparent(node)) {
    thread.top->state = drawn;
    return;
  }
  const uint64_t now = g_clock.now();
  lane_of(thread).lane->last_activity = now;
  thread.top->state = now << Frame::kFlagBits | drawn | flags;
}

// The coarse clock moves while a 10 ns call is open as readily as while a slow one is.
bool guess_proves_slow(const Frame& frame, uint64_t duration) {
  return frame.has(Frame::kSeenTick) &&
         duration > (frame.has(Frame::kCloseGuess) ? g_ticks.long_call : g_ticks.two_ticks);
}

// For a long sample. Across a tick it would have been caught anyway. And the first may be a preemption, which
// its weight would turn into many; if such calls are common, the next samples will show it.
bool stands_for_others(const Frame& frame, Node& node, uint64_t duration) {
  if (frame.has(Frame::kSeenTick) && duration > g_ticks.long_call) return false;
  const bool is_first = (node.flags & Node::kSurprised) == 0;
  node.flags |= Node::kSurprised;
  return !is_first;
}

// For a frame that has a start without being timed. Returns whether it may go on the timeline.
[[gnu::noinline]] bool add_other_call(Thread& thread, Node& node, uint64_t duration) {
  const Frame& frame = *thread.top;
  if (is_transparent(node)) return false;
  if (frame.has(Frame::kResumed)) {
    node.exact_ticks += duration;
    node.max = std::max(node.max, duration);
    if ((node.flags & Node::kFolded) != 0) attribute_folded_time(thread, node, duration);
    return true;
  }
  if (!guess_proves_slow(frame, duration)) return frame.has(Frame::kDrawn);
  add_timed_call(thread, node, duration, false);
  return true;
}

}  // namespace

void start_timing() {
  const uint64_t millisecond = g_clock.ticks_in(1'000'000);
  const auto microseconds = [millisecond](uint64_t count) {
    return static_cast<uint32_t>(count * millisecond / 1000);
  };
  g_ticks = {.between_samples = microseconds(10),
             .surprising = microseconds(5),
             .longest_weighed = microseconds(200),
             .worth_drawing = microseconds(20),
             .long_call = microseconds(200),
             .two_ticks = 2 * g_clock.coarse_step_nanoseconds() * millisecond / 1'000'000};
}

bool begin_call(Thread& thread, const Call& call) {
  const uint32_t offset = find_path(thread, thread.top, call.key);
  if (offset == 0) return false;
  Node& node = node_at(offset);
  if (call.hook == Hook::kResume) {
    push_frame(thread, call, offset, node.context, 0);
    stamp_top(thread, node, Frame::kResumed);
    return true;
  }
  const bool is_timed = node.to_skip() == 0;
  node.calls += is_timed ? Node::kOneCall : Node::kOneCall - 1;
  push_frame(thread, call, offset, node.context, 0);
  if (is_timed) start_clock(thread);
  return true;
}

void start_clock(Thread& thread) {
  Node& node = node_at(thread.top->node);
  if (node.period == 1) return stamp_top(thread, node, Frame::kTimed);
  node.skip(node.period - 1U);  // A folded node can be entered again before this call ends.
  stamp_top(thread, node, Frame::kTimed | Frame::kSampled);
}

void stop_clock(Thread& thread) {
  const Frame& frame = *thread.top;
  const uint64_t start = frame.start();
  if (start == 0) return;
  const uint64_t now = std::max(g_clock.now(), start + 1), duration = now - start;
  Node& node = node_at(frame.node);
  if (frame.has(Frame::kTimed)) {
    const bool is_sample = frame.has(Frame::kSampled) &&
                           (duration < g_ticks.worth_drawing || stands_for_others(frame, node, duration));
    add_timed_call(thread, node, duration, is_sample);
  } else if (!add_other_call(thread, node, duration)) {
    return;
  }
  Lane& lane = *lane_of(thread).lane;
  lane.last_activity = now;
  if (duration >= lane.shortest_span) draw(thread, start, duration);
}

void note_tick(Thread& thread) {
  LaneState& state = lane_of(thread);
  rusage usage = {};
  sys(SYS_getrusage, RUSAGE_THREAD, &usage);
  state.was_preempted = usage.ru_nivcsw != state.preemptions;
  state.preemptions = usage.ru_nivcsw;
  const bool dense = state.timed_calls - state.timed_calls_at_tick[1] >= kDenseCalls;
  state.timed_calls_at_tick[1] = state.timed_calls_at_tick[0];
  state.timed_calls_at_tick[0] = state.timed_calls;
  // The innermost call began after the last clock read, and each caller before its callee.
  uint64_t start = state.lane->last_activity;
  for (Frame* frame = thread.top; frame != thread.frames && !frame->has(Frame::kSeenTick); --frame) {
    if (frame->start() == 0) {
      frame->set_start(start);
      if (dense) frame->state |= Frame::kCloseGuess;
    }
    start = frame->start();
    frame->state |= Frame::kSeenTick;
  }
  state.lane->last_activity = g_clock.now();
}

}  // namespace xraykit::runtime
