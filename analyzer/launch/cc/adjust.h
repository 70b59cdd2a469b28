// The changes to a compile or link command that can be chosen only by seeing all of it.
//
// A build system puts our flags in the command, but cannot tell what else will end up there. So CMake and
// Meson start the compiler through `xraykit adjust`, and `xraykit cc` does the same for itself.
#pragma once

#include <vector>

#include "launch/cc/flag_table.h"

namespace xraykit {

// The commands to try in turn, until one succeeds. The last is the closest to the project's own.
std::vector<Words> adjust(const Words& command, const Target& target, const FlagTable& table);

}  // namespace xraykit
