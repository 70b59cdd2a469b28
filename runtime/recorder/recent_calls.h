// Keeps each thread's latest calls in the recording. The stubs do the same as note_counted_call.
#pragma once

#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

using formats::recording::RecentCalls;

// For a thread that is new to its lane. Without room, its calls go to rings that nobody reads.
void start_recent_calls(Thread& thread);

bool has_recent_calls(const Thread& thread);

inline void note_timed_call(Thread& thread, uint32_t node) {
  RecentCalls& recent = *thread.recent;
  recent.timed[recent.timed_calls % RecentCalls::kTimed] = RecentCalls::Timed::of(node, recent.counted_calls);
  publish(recent.timed_calls, recent.timed_calls + 1);
}

inline void note_counted_call(Thread& thread, uint32_t index) {
  RecentCalls& recent = *thread.recent;
  recent.counted[recent.counted_calls % RecentCalls::kCounted] = index;
  publish(recent.counted_calls, recent.counted_calls + 1);
}

}  // namespace xraykit::runtime
