// Makes the running test case the root of each thread's tree.
//
// A case begins and ends inside its framework's listeners, so it does not nest with calls. The calls that are
// open move under it and out again, keeping their start, and each node gets the time that they spent there.
#pragma once

#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

// `key` is a SpanName's, or zero between cases.
void switch_test_case(Thread& thread, uint64_t key);

// For the process as a whole, once g_process.test_case has changed. Call it Locked.
void note_test_case();

}  // namespace xraykit::runtime
