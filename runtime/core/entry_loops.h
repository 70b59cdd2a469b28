// Tells a turn of a loop from a call.
//
// Clang puts the entry sled before a function's first instruction. If optimised code begins with a loop, as
// in `void wait() { while (!flag); }`, that instruction is the loop's, and so the sled runs on every turn.
#pragma once

#include "runtime/core/sink.h"

namespace xraykit::runtime {

// Whether the entry hook was reached by a jump from inside the call that is on top.
bool is_turn_of_a_loop(Thread& thread, const Call& call);

}  // namespace xraykit::runtime
