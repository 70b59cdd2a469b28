// Works out what a thread was doing when its process was stopped.
#pragma once

#include "read/recording/call_lines.h"

namespace xraykit::recording {

// For a thread that has its open stack and its waits, the last of them that of its last stretch. Also gives
// its innermost call the line at which it is blocked.
void add_state(Thread& thread, const Lane& lane, const Contents& contents, const CallLines& lines,
               uint64_t end);

}  // namespace xraykit::recording
