// Questions about an ELF file, which are not worth an index.
#pragma once

#include <cstdint>
#include <string>

#include "symbols/elf_file.h"

namespace xraykit {

// What follows `address` in its section of code.
std::string_view code_at(const ElfFile& file, uint64_t address);

// Where the instruction at `address` leads, if it is `opcode` and then a distance; or zero.
uint64_t target_of(const ElfFile& file, uint64_t address, std::string_view opcode);

// The symbol of the variable that holds `address`, and the offset in it. Empty if there is none.
std::pair<std::string, uint64_t> variable_at(const ElfFile& file, uint64_t address);

// The symbol that the call before `return_address` imports, or nothing. libc picks one of several nameless
// versions of functions such as memcpy, and only the caller knows what it asked for. For x86-64.
std::string imported_call_before(const ElfFile& file, uint64_t return_address);

}  // namespace xraykit
