#pragma once

#include "runtime/core/copy.h"

namespace xraykit::runtime {

// From the hooks file of this architecture; all null where there are no sleds to patch. glibc has a
// __fentry__ too. Ours is in the same object as this table, so module.cpp's use of the table makes the linker
// take ours first.
extern const Trampolines kTrampolines;

}  // namespace xraykit::runtime
