// Notices when a program starts an instrumented one that will not record beside it: with an environment of
// its own making, or with a relative XRAYKIT_DIR after a chdir. Adding the variable would change what the
// child sees, so the counts are marked as lower bounds instead.
#pragma once

#include <cstdint>

namespace xraykit::runtime {

// `path` and `variables` are the addresses that exec was given. `slot` is that of the call to exec.
void check_next_program(uintptr_t path, uintptr_t variables, uintptr_t slot);

}  // namespace xraykit::runtime
