// Keeps each thread's longest calls. When its blocks are full it raises the shortest length that it keeps,
// and the slots of shorter spans are free again: nothing moves, so a kill at any instant loses nothing.
#pragma once

#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

// With `at_once`, the whole budget is there from the start. Otherwise it grows with the time that the
// program has run, which keeps the recordings of short tests small.
void start_timelines(bool at_once);

// For the top frame.
void add_span(Thread& thread, uint64_t start, uint64_t duration);

}  // namespace xraykit::runtime
