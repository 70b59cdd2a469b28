// What the recorder does when a call begins and ends, in whichever tier, unless a stub has done it all.
//
// For a timed call of parse() from main(), begin_call finds the node of main > parse and pushes a frame.
// start_clock counts the call, and books the time since the last clock read to main. stop_clock books the
// time since then to parse, adds the call's length to its latencies, and offers the call to the timeline.
#pragma once

#include "runtime/core/sink.h"
#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

void start_calls(bool may_promote);

void begin_call(Thread& thread, const Call& call);
// Counts a call that gets no frame. `thread` is null for one that has no lane.
void count_only(Thread* thread, uint64_t key);

// Each is for the top frame. The first is for one that has been pushed with its node and nothing else.
void start_clock(Thread& thread);
void start_sample(Thread& thread);
void stop_clock(Thread& thread);

// Puts the top frame's call in its node's figures and on the timeline.
void add_measured_call(Thread& thread, uint64_t end);

}  // namespace xraykit::runtime
