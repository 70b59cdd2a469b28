// Two rare questions about an ELF file, which are not worth an index.
#pragma once

#include <cstdint>
#include <string>

#include "symbols/elf_file.h"

namespace xraykit {

// The symbol of the variable that holds `address`, and the offset in it. Empty if there is none.
std::pair<std::string, uint64_t> variable_at(const ElfFile& file, uint64_t address);

// The symbol that the call before `return_address` imports, or nothing. libc picks one of several nameless
// versions of functions such as memcpy, and only the caller knows what it asked for. For x86-64.
std::string imported_call_before(const ElfFile& file, uint64_t return_address);

}  // namespace xraykit
