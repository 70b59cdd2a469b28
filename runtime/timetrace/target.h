// Which file a process's time trace goes to, so that no process overwrites another's.
//
// Run `XRAYKIT_TIME_TRACE_FILE=t.json ./script`, where the script starts two programs, one after the other.
// The first must replace a t.json from yesterday, and the second must not replace the first one's. Both just
// find a file there, so they need to know whether this run wrote it.
//
// The usual answers are closed to us. A variable that names the run would show in the program's environment,
// and could not reach the second program through the script anyway. A second file would litter the user's
// folder. So:
//
// - A run is named after the outermost ancestor that was started with the variable, which /proc shows.
// - The file carries that number in the digits of its modification time below a millisecond.
//
// A wrong guess is harmless unless two runs get the same number, one time in a million. A process that does
// not get FILE writes FILE.PID. Processes that run at once take turns by the lock of FILE.xraykit.
#pragma once

#include "runtime/base/growing_file.h"

namespace xraykit::runtime {

// Sets `target`, and creates `recording` beside it. Returns an errno, or zero.
long claim_target(Path& target, GrowingFile& recording);
// Once `target` has been written.
void stamp_target(const Path& target);

}  // namespace xraykit::runtime
