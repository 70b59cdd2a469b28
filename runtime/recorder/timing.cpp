#include "runtime/recorder/timing.h"

#include <algorithm>

#include "formats/histogram.h"
#include "runtime/core/call_stack.h"
#include "runtime/recorder/paths.h"
#include "runtime/recorder/timeline.h"

namespace xraykit::runtime {
namespace {

using formats::recording::Bin;

constexpr uint32_t kLongestPeriod = 128;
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

void choose_next_sample(LaneState& state, Node& node, uint64_t duration) {
  uint32_t period = state.fixed_period;
  if (period == 0) {
    const auto weighed = static_cast<uint32_t>(std::min<uint64_t>(duration, g_ticks.longest_weighed));
    // 128 times a moving average, which takes in surprises faster than it forgets them.
    const uint64_t recent = node.recent_ticks - (node.recent_ticks >> 7) +
                            uint64_t{weighed} * (weighed > g_ticks.surprising && node.period > 1 ? 16 : 1);
    node.recent_ticks = static_cast<uint32_t>(std::min<uint64_t>(recent, UINT32_MAX));
    if (static_cast<int64_t>(node.exact_calls) <
        (state.timed_calls < kPlentyOfCalls ? kProofCalls : kLaterProofCalls))
      return;
    period = std::clamp(g_ticks.between_samples / ((node.recent_ticks >> 7) + 1), 1U, kLongestPeriod);
  }
  node.period = static_cast<uint8_t>(period);
  // Random gaps cannot fall in step with periodic work.
  node.skip = static_cast<uint8_t>(next_random(state, 2 * period - 1));
}

[[gnu::noinline]] void add_first_to_bin(Thread& thread, uint32_t bucket, uint64_t weight) {
  const TracerTime booked(thread, thread.top - (thread.depth() != 0));
  LaneState& state = lane_of(thread);
  // Counts come before percentiles when room is short.
  const bool has_room = g_store.bytes_of(Block::Kind::kBins) < g_store.limit() / 8;
  const uint32_t bin =
      has_room ? g_store.take(state.bins, Block::Kind::kBins, state.offset(), sizeof(Bin)) : 0;
  if (bin == 0) {
    ++state.lane->dropped_bins;
    return;
  }
  g_store.at<Bin>(bin).bucket = bucket;
  g_store.at<Bin>(bin).calls = weight;
  publish(g_store.at<Bin>(bin).node, thread.top->node);
  state.bin_index.put(node_at(thread.top->node).site, bucket, bin);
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
  const uint32_t bucket = formats::bucket_of(duration);
  if (const uint32_t* bin = state.bin_index.find(node.site, bucket))
    g_store.at<Bin>(*bin).calls += weight;
  else
    add_first_to_bin(thread, bucket, weight);
  if ((node.flags & Node::kFolded) != 0) attribute_folded_time(thread, node, duration * weight);
}

// Gives each caller that was not timed the start of its callee, the latest that it can have had.
[[gnu::noinline]] void draw_callers(Thread& thread) {
  for (Frame* frame = thread.top; !frame->has(Frame::kDrawn); --frame) {
    if (frame->start() == 0) {
      frame->set_start(frame[1].start());
      frame->state |= Frame::kCloseGuess;
    }
    frame->state |= Frame::kDrawn;
  }
}

// The coarse clock moves while a 10 ns call is open as readily as while a slow one is.
bool guess_proves_slow(const Frame& frame, uint64_t duration) {
  return frame.has(Frame::kSeenTick) &&
         duration > (frame.has(Frame::kCloseGuess) ? g_ticks.long_call : g_ticks.two_ticks);
}

}  // namespace

void start_timing() {
  const uint64_t millisecond = g_clock.ticks_in(1'000'000);
  const auto microseconds = [millisecond](uint64_t count) {
    return static_cast<uint32_t>(count * millisecond / 1000);
  };
  g_ticks = {.between_samples = microseconds(3),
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
  uint64_t state = thread.top->state & Frame::kDrawn;
  if (is_transparent(node)) {
    push_frame(thread, call, offset, node.context, state);
    return true;
  }
  if (call.hook == Hook::kResume) {
    state |= Frame::kResumed;
  } else {
    ++node.count;
    if (node.skip != 0) {
      --node.skip;
      push_frame(thread, call, offset, node.context, 0);
      return true;
    }
    state |= node.period > 1 ? Frame::kTimed | Frame::kSampled : Frame::kTimed;
  }
  const uint64_t now = g_clock.now();
  lane_of(thread).lane->last_activity = now;
  push_frame(thread, call, offset, node.context, now << Frame::kFlagBits | state);
  return true;
}

void end_call(Thread& thread) {
  const Frame& frame = *thread.top;
  const uint64_t start = frame.start();
  if (start == 0) return;
  const uint64_t now = std::max(g_clock.now(), start + 1), duration = now - start;
  LaneState& state = lane_of(thread);
  Node& node = node_at(frame.node);
  if (frame.has(Frame::kTimed)) {
    const bool alone =
        !frame.has(Frame::kSampled) || (frame.has(Frame::kSeenTick) && duration > g_ticks.long_call);
    add_timed_call(thread, node, duration, !alone);
    if (state.fixed_period != 1 && !frame.has(Frame::kNamedSpan)) choose_next_sample(state, node, duration);
  } else if (is_transparent(node)) {
    return;
  } else if (frame.has(Frame::kResumed)) {
    node.exact_ticks += duration;
    node.max = std::max(node.max, duration);
    if ((node.flags & Node::kFolded) != 0) attribute_folded_time(thread, node, duration);
  } else if (guess_proves_slow(frame, duration)) {
    add_timed_call(thread, node, duration, false);
    if (state.fixed_period == 0) choose_next_sample(state, node, duration);
  } else if (!frame.has(Frame::kDrawn)) {
    return;
  }
  state.lane->last_activity = now;
  if (duration < state.lane->shortest_span) return;
  if (!frame.has(Frame::kDrawn)) {
    if (duration < g_ticks.worth_drawing) return;
    draw_callers(thread);
  }
  add_span(thread, start, duration);
}

void note_tick(Thread& thread) {
  LaneState& state = lane_of(thread);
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
