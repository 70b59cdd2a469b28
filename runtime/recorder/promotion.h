// Moves functions that have proved hot and short to a cheaper tier. docs/timing.md has the reasons.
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
