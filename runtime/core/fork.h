// Carries the forking thread's open calls into the child, whose own recording starts under them.
//
// None of this is needed to notice a fork: the kernel wipes the thread state of any child. Handlers add the
// stack, and do the wiping where an emulator does not.
#pragma once

#include "runtime/core/thread.h"

namespace xraykit::runtime {

void watch_forks();
void inherit_stack(Thread& thread);

}  // namespace xraykit::runtime
