// Tells the C++ standard library's functions from the project's, by the module's own symbol table.
#pragma once

#include "runtime/core/modules.h"

namespace xraykit::runtime {

// Where the function ends whose entry hook has this key. Zero if it may be the project's, as all are in a
// stripped module. Call it Locked.
uintptr_t end_of_standard_function(const Module& module, uint64_t key);

}  // namespace xraykit::runtime
