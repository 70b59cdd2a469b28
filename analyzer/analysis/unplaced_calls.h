#pragma once

#include "model/profile.h"

namespace xraykit {

// Moves each thread's unplaced calls into its tree, under their callers' first paths in the same test case.
void place_counted_calls(Profile& profile);

}  // namespace xraykit
