#pragma once

#include "runtime/core/copy.h"

namespace xraykit::runtime {

// From the hooks file of this architecture; all null where there are no sleds to patch. Naming it also links
// our compiler hooks ahead of libc's, whatever the order of the link line.
extern const Trampolines kTrampolines;

}  // namespace xraykit::runtime
