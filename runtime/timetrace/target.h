// Which file a process's time trace goes to, so that no process overwrites another's.
//
// FILE is taken by one process at a time, which holds the lock of FILE.xraykit, and by one process of a run:
// the tree of processes that inherit the variable. The runtime may not change the environment to say so.
// Instead FILE carries the run's number in the last digits of its modification time.
#pragma once

#include "runtime/base/growing_file.h"

namespace xraykit::runtime {

// Sets `target`, and creates `recording` beside it. Returns an errno, or zero.
long claim_target(Path& target, GrowingFile& recording);
// Once `target` has been written.
void stamp_target(const Path& target);

}  // namespace xraykit::runtime
