// Notices when the program is about to enter a seccomp sandbox, and gets the runtime ready for it.
#pragma once

#include "runtime/base/system.h"

namespace xraykit::runtime {

// Each takes the arguments of that system call, which the program is about to make from `slot`.
void before_prctl(const uint64_t* arguments, uintptr_t slot);
void before_seccomp(const uint64_t* arguments, uintptr_t slot);

// Filters outlive exec, so they are left in a file for the next program. Call this before any other system
// call: it makes only those that the loader has made already.
void inherit_filters();

}  // namespace xraykit::runtime
