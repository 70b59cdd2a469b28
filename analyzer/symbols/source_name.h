#pragma once

#include <elfutils/libdw.h>

#include <string>

namespace xraykit {

// A function's qualified name as its debug information spells it, without parameters; empty if it has none.
// It searches the whole unit, so it is for the few symbols that cannot be demangled.
std::string source_name(Dwarf_Die function);

}  // namespace xraykit
