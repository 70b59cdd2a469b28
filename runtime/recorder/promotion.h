// Moves functions that have proved hot and short to a cheaper tier.
//
// The problem: timing a call costs some 25 ns, and a debug build makes a call every few nanoseconds. But
// nearly all of those calls go to a few short functions, whose time can be sampled instead. So each function
// climbs:
//
//   tier    each call                          it moves on after
//   timed   is counted by path, and timed      512 short calls (the option timed_calls)
//   cheap   is counted, and keeps the stack    12 tiny calls, if it is the standard library's
//   bare    is only counted
//
// A parser's next_token() becomes cheap in its first millisecond, and std::vector::size() bare. load_file(),
// at 2 ms a call, stays timed. The limits trade cost against detail: after changing one, run `scripts/bench
// overhead accuracy`. docs/timing.md has the whole model.
#pragma once

#include "runtime/recorder/functions.h"

namespace xraykit::runtime {

void start_promotions();

// For a call of a function in the first tier, with its node if it was timed. Returns whether further calls
// are of interest.
bool weigh_call(Thread& thread, Function& function, const Node* timed, uint64_t duration);
// For the top frame, a sampled call of a function in the second.
void weigh_sample(Thread& thread, Function& function, uint64_t duration);

// A library that was loaded again has its own code back, so its functions start over.
void demote_reloaded_functions();

}  // namespace xraykit::runtime
