// Counts the calls that get no place in a call path: each thread has an array of counters, one for each
// function. Only that thread writes to it, so a count needs no lock and is still exact.
#pragma once

#include "runtime/recorder/functions.h"

namespace xraykit::runtime {

// Adding this to a Counter counts one call in its low bits, and takes one step towards the next sample in
// its high ones. When those overflow, it is time for the sample.
inline constexpr uint64_t kOneCall = (uint64_t{1} << Counter::kCallBits) + 1;

// Makes sure that the thread has a counter for every function with an index. False if there is no room.
bool fit_counters(Thread& thread);

enum class Counted : uint8_t { kLost, kYes, kToSample };

// `thread` is null for one that has no lane.
Counted count_call(Thread* thread, Function& function);

// How many calls the function has had since its last sample on this thread.
uint64_t take_sampled_calls(Thread& thread, uint32_t index);
// Chooses the call to sample next: at random, so as not to fall in step with periodic work, or the very next.
void plan_next_sample(Thread& thread, uint32_t index, bool at_once);
// For a thread or test case that has met no tick yet, and may end without one.
void sample_first_calls(Thread& thread);

// Each stores what the counters have gained since the last tally, as the calls of the test case at `site`.
void tally_lane(Thread& thread, uint64_t site);
void tally_shared_counters(uint64_t site);

}  // namespace xraykit::runtime
