#include "runtime/recorder/calls.h"

#include <algorithm>

#include "runtime/core/call_stack.h"
#include "runtime/core/spans.h"
#include "runtime/recorder/counters.h"
#include "runtime/recorder/latencies.h"
#include "runtime/recorder/ledger.h"
#include "runtime/recorder/paths.h"
#include "runtime/recorder/promotion.h"
#include "runtime/recorder/recent_calls.h"
#include "runtime/recorder/sites.h"
#include "runtime/recorder/timeline.h"

namespace xraykit::runtime {
namespace {

// A call this long gets its cheap callers onto the timeline, whose starts are only known roughly.
constexpr uint64_t kWorthDrawingNs = 20'000;
// A path with this many timed calls is worth making quicker to find.
constexpr uint64_t kCallsOfABusyPath = 256;

uint64_t g_worth_drawing;
bool g_may_promote;

Function* function_of(uint64_t key) {
  const uint64_t site = site_of(key);
  return site != kTransparentSite ? function_at(site) : nullptr;
}

[[gnu::noinline]] void stamp_top(Thread& thread, uint64_t flags) {
  Frame& frame = *thread.top;
  const Frame& caller = thread.top[-1];
  tie(frame, frame.node, true);
  // An excluded function's time is its caller's, so it needs no clock.
  const bool is_call = frame.pool == frame.node;
  const uint64_t start = is_call ? book_stretch(thread, caller) : lane_of(thread).lane->last_activity;
  if (flags == Frame::kTimed) node_at(frame.node).last_call = start;
  frame.state = start << Frame::kFlagBits | (caller.state & kDrawn) | Frame::kPlaced | (is_call ? flags : 0);
}

void begin_counted_call(Thread& thread, const Call& call, Function* function) {
  if (function == nullptr) {
    if (call.hook != Hook::kResume) count_only(&thread, call.key);  // Memory has run out, or it is excluded.
    return;
  }
  const Counted counted = call.hook != Hook::kResume  ? count_call(&thread, *function)
                          : make_countable(*function) ? Counted::kYes
                                                      : Counted::kLost;
  if (counted == Counted::kLost || function->tier == Tier::kBare) return;
  if (call.hook != Hook::kResume && !function->is_standard) note_counted_call(thread, function->index);
  thread.top[1].function = function->index;
  push_frame(thread, call, 0, 0, 0);
  if (counted == Counted::kToSample) start_sample(thread);
}

// Makes the lookup of a path's node and of its short latencies as quick as can be.
void speed_up(Thread& thread, Node& node) {
  const TracerTime booked(thread, thread.top[-1]);
  thread.paths.favour(path_key(thread.top[-1].context, key_of_site(node.site)));
  if (node.function == nullptr) add_short_bins(thread, node);
}

[[gnu::noinline]] void start_clock_in_general(Thread& thread, Node& node) {
  if (node.calls == kCallsOfABusyPath && !is_transparent(node)) speed_up(thread, node);
  stamp_top(thread, Frame::kTimed);
}

// A pathless node has no subtree to add up, so it is told its time with callees, unless that is recursive.
[[gnu::noinline]] void add_pathless_total(Thread& thread, Node& node, uint64_t duration) {
  constexpr size_t kDeepestSearch = 4096;
  const Frame* const end = thread.top - std::min(thread.depth(), kDeepestSearch);
  for (const Frame* frame = thread.top - 1; frame > end; --frame)
    if (node_at(frame->node).site == node.site) return;
  node.pathless += static_cast<int64_t>(duration);
}

[[gnu::noinline]] void draw(Thread& thread, uint64_t start, uint64_t duration) {
  if (!thread.top->has(kDrawn) && duration < g_worth_drawing) return;
  for (Frame* frame = thread.top; !frame->has(kDrawn); --frame) frame->state |= kDrawn;
  add_span(thread, start, duration);
}

[[gnu::always_inline]] inline void add_duration(Thread& thread, Node& node, uint64_t duration,
                                                uint64_t calls) {
  node.min = std::min(node.min, duration);
  node.max = std::max(node.max, duration);
  add_latency(thread, node, duration, calls);
}

[[gnu::always_inline]] inline uint64_t add_timed_call(Thread& thread, Node& node, uint64_t end) {
  const Frame& frame = *thread.top;
  const uint64_t duration = std::max<uint64_t>(end - frame.start(), 1);
  if (frame.has(Frame::kTimed))
    add_duration(thread, node, duration, 1);
  else
    node.max = std::max(node.max, duration);
  if (is_pathless(node)) add_pathless_total(thread, node, duration);
  if (duration >= lane_of(thread).lane->shortest_span) draw(thread, frame.start(), duration);
  return duration;
}

// `end` is zero if the last stretch has yet to be booked.
[[gnu::noinline]] void end_timed_call(Thread& thread, uint64_t end) {
  Node& node = node_at(thread.top->node);
  const uint64_t duration = add_timed_call(thread, node, end != 0 ? end : book_stretch(thread, *thread.top));
  if (node.function != nullptr && !weigh_call(thread, *node.function, &node, duration))
    node.function = nullptr;
}

// For a frame that was counted, and placed later. It is measured if it was sampled, or has proved long.
[[gnu::noinline]] void end_counted_call(Thread& thread) {
  const Frame& frame = *thread.top;
  if (!frame.has(Frame::kPlaced)) return;
  const bool is_call = frame.node != 0 && !is_transparent(node_at(frame.node));
  const bool is_sample = frame.has(kSampled);
  const uint64_t surely_long = lane_of(thread).ledger.surely_long;
  if (!is_sample && !(is_call && (frame.has(kDrawn) || g_clock.now() - frame.start() > surely_long))) return;
  const uint64_t duration = std::max<uint64_t>(book_stretch(thread, frame) - frame.start(), 1);
  if (is_sample || duration > surely_long) {
    const uint64_t calls = is_sample ? take_sampled_calls(thread, frame.function) : 1;
    // While its calls are long, each is worth measuring.
    plan_next_sample(thread, frame.function, duration >= g_worth_drawing);
    if (is_call) {
      Node& node = node_at(frame.node);
      ++node.samples;
      node.sampled_calls += calls;
      add_duration(thread, node, duration, calls);
      if (duration >= g_worth_drawing) book_without_tick(thread);
    }
    if (is_sample && g_may_promote) weigh_sample(thread, function_with_index(frame.function), duration);
  }
  if (is_call && duration >= lane_of(thread).lane->shortest_span) draw(thread, frame.start(), duration);
}

}  // namespace

void start_calls(bool may_promote) {
  g_may_promote = may_promote;
  g_worth_drawing = g_clock.ticks_in(kWorthDrawingNs);
  set_pathless_calls_allowed(may_promote);
  start_promotions();
}

void begin_call(Thread& thread, const Call& call) {
  const bool is_span = SpanName::is_key(call.key);
  // Until there are ticks, no function has left the first tier.
  Function* function = g_may_promote && g_ticks.tried && !is_span ? function_of(call.key) : nullptr;
  if (function != nullptr && function->tier != Tier::kTimed)
    return begin_counted_call(thread, call, function);

  const Claim claim = is_span ? Claim::kTime : Claim::kCall;
  place_frames(thread, claim);
  const uint32_t offset = find_path(thread, *thread.top, call.key, claim);
  if (offset == 0) {
    if (function != nullptr) weigh_call(thread, *function, nullptr, 0);
    return begin_counted_call(thread, call, function != nullptr ? function : function_of(call.key));
  }
  push_frame(thread, call, offset, node_at(offset).context, Frame::kPlaced);
  if (call.hook == Hook::kResume)
    stamp_top(thread, Frame::kResumed);
  else
    start_clock(thread);
}

void count_only(Thread* thread, uint64_t key) {
  const uint64_t site = site_of(key);
  if (site == kTransparentSite) return;
  if (Function* function = function_at(site))
    count_call(thread, *function);
  else
    __atomic_add_fetch(&g_store.header().lost_calls, 1, __ATOMIC_RELAXED);
}

void start_clock(Thread& thread) {
  Frame& frame = *thread.top;
  Node& node = node_at(frame.node);
  note_timed_call(thread, frame.node);
  if (++node.calls == kCallsOfABusyPath || is_pathless(node) || is_transparent(node)) [[unlikely]]
    return start_clock_in_general(thread, node);
  frame.pool = frame.anchor = frame.node;
  const Frame& caller = (&frame)[-1];
  const uint64_t now = book_short_stretch(thread, caller);
  if (now == 0) return stamp_top(thread, Frame::kTimed);
  node.last_call = now;
  frame.state = now << Frame::kFlagBits | (caller.state & kDrawn) | Frame::kPlaced | Frame::kTimed;
}

void start_sample(Thread& thread) {
  Frame& frame = *thread.top;
  place_frames(thread, Claim::kCall);
  ++lane_of(thread).ledger.samples_since_tick;
  frame.set_start(book_stretch(thread, thread.top[-1]));
  frame.state |= kSampled;
}

void stop_clock(Thread& thread) {
  const Frame& frame = *thread.top;
  if (!frame.has(Frame::kTimed | Frame::kResumed)) [[unlikely]]
    return end_counted_call(thread);
  const uint64_t now = book_short_stretch(thread, frame), duration = now - frame.start();
  Node& node = node_at(frame.node);
  const uint32_t bucket = formats::bucket_of(duration);
  // A short call on a busy path, as nearly all are when every call is timed.
  if (now == 0 || node.short_bins == 0 || bucket >= kShortBuckets || !frame.has(Frame::kTimed) ||
      is_pathless(node) || duration >= lane_of(thread).lane->shortest_span)
    return end_timed_call(thread, now);
  node.min = std::min(node.min, duration);
  node.max = std::max(node.max, duration);
  ++(&g_store.at<Bin>(node.short_bins))[bucket].calls;
}

void add_measured_call(Thread& thread, uint64_t end) {
  add_timed_call(thread, node_at(thread.top->node), end);
}

}  // namespace xraykit::runtime
