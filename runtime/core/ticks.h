// A word in memory that something outside the process changes at intervals: a tick.
//
// Every hook compares it with the value that its thread saw last. If it has changed, then whatever is on top
// of the thread's stack was running at the tick. That samples the program as a profiler's timer would, with
// no signal and no thread. The word is the watcher's where there is one, and else the kernel's coarse clock.
#pragma once

#include <cstdint>

namespace xraykit::runtime {

using TickWord [[gnu::aligned(1), gnu::may_alias]] = volatile uint64_t;

struct Ticks {
  const TickWord* word;     // It stands still until start() has found one that moves.
  uint64_t longest_gap_ns;  // Zero until then.
  bool tried;

  // Returns whether there are ticks. Most short programs never need them.
  bool start();
};

extern Ticks g_ticks;

// Asks the watcher, if there is one, to keep an eye on a recording's threads.
bool tell_watcher(const char* recording);
// Lets the report know that this process has nowhere to record.
void tell_watcher_of_loss();

}  // namespace xraykit::runtime
