// Books every moment of a thread's time to exactly one call path. docs/timing.md has the model.
//
// The time between two clock reads is a stretch. It goes to the innermost timed call, whose node is the pool
// of the cheap calls above it. A tick that finds a cheap call on top moves a sample's worth out of the pool:
//
//   main (timed) > parse (timed) > next_token (cheap)      every stretch: to parse
//   tick, with next_token on top                           0.25 ms: from parse to next_token
//
// So a timed call's total stays as it was measured, and only its division is an estimate. After a long
// stretch, the thread's CPU clock says how much of it was spent off the processor.
#pragma once

#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

extern uint64_t g_long_stretch;

void start_ledgers();
// For a thread that is new to its lane.
void open_ledger(Thread& thread);

inline void credit(uint32_t offset, uint32_t anchor, int64_t ticks) {
  Node& node = node_at(offset);
  node.self += static_cast<uint64_t>(ticks);
  if (is_pathless(node)) node_at(anchor).pathless += ticks;
}

// A stretch, and what the kernel says of it.
struct Stretch {
  uint64_t start, length;
  uint64_t off_cpu, waited;
  WaitKind kind;
  uint64_t tracer;  // Spent on asking.
};

// Ends the current stretch. The caller books it.
Stretch measure_stretch(Thread& thread);
// `top` is the frame, placed, that was on top meanwhile.
void book(Thread& thread, const Frame& top, const Stretch& stretch);

// Both of the above, for a stretch that is too short to ask the kernel about. It makes no call, so the hooks
// need save few registers. Returns the time, or zero if it has done nothing.
[[gnu::always_inline]] inline uint64_t book_short_stretch(Thread& thread, const Frame& top) {
  if (!g_clock.has_counter()) [[unlikely]]
    return 0;
  Lane& lane = *lane_of(thread).lane;
  const uint64_t now = Clock::counter() - g_clock.origin(), length = now - lane.last_activity;
  if (length > g_long_stretch) [[unlikely]]
    return 0;
  lane.last_activity = now;
  credit(top.pool, top.anchor, static_cast<int64_t>(length));
  return now;
}

// For any stretch. Returns the time.
uint64_t book_stretch(Thread& thread, const Frame& top);

// Before the first event after a tick, or after a call that may have blocked.
void book_tick(Thread& thread);
// At the end of a long cheap call that was measured. A thread, process or test case may be over before its
// first tick, so until then such a call takes its time out of the pool itself.
void book_without_tick(Thread& thread);
void expect_wait(Thread& thread, WaitKind kind);

// Books the time that its scope takes as the tracer's. `top` must be placed.
class TracerTime {
 public:
  TracerTime(Thread& thread, const Frame& top) : thread_(thread), pool_(top.pool), start_(g_clock.now()) {}
  TracerTime(const TracerTime&) = delete;
  TracerTime& operator=(const TracerTime&) = delete;
  ~TracerTime() {
    const uint64_t ticks = g_clock.now() - start_;
    node_at(pool_).tracer += ticks;
    lane_of(thread_).ledger.tracer += ticks;
  }

 private:
  Thread& thread_;
  uint32_t pool_;
  uint64_t start_;
};

}  // namespace xraykit::runtime
