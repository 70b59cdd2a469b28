// Counts every call, and decides which to time.
//
// Two clock reads cost more than most calls, so once a path has proved hot and short only a random sample
// of its calls is timed. A rare slow call cannot hide in the rest: every hook compares the kernel's coarse
// clock, and the calls that are open when it has moved get a start after all.
#pragma once

#include "runtime/core/sink.h"
#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

inline constexpr uint32_t kLongestPeriod = 128;

void start_timing();

// False if there was no room to record the call.
bool begin_call(Thread& thread, const Call& call);
// For the top frame.
void start_clock(Thread& thread);
void stop_clock(Thread& thread);
void note_tick(Thread& thread);

}  // namespace xraykit::runtime
