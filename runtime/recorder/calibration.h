// Measures what the hooks cost, so that the analyzer can take it out of self times. A machine's speed
// drifts, so this is done again as the program runs.
#pragma once

#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

// Takes some 50 microseconds. `thread` is the calling thread's, with its gate closed and signals held.
void calibrate(Thread& thread);
bool is_calibration_thread(const Thread& thread);
// For a forked child, which has lost it.
void forget_calibration_thread();

}  // namespace xraykit::runtime
