#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "symbols/compiler_options.h"
#include "symbols/elf_file.h"

namespace xraykit {

struct SourceLocation {
  std::string file;
  uint32_t line = 0;  // 0 if unknown.
  uint32_t column = 0;
};

// `file` is as the unit spells it, and may be null.
SourceLocation location_in(Dwarf_Die& unit, const char* file, int line, int column);
// `name` is the attribute. Null if there is none.
const char* file_of(Dwarf_Die& entry, unsigned name);

// A place in a function that was inlined, or in the one that holds the code.
struct SourceFrame {
  std::string inlined;  // Its symbol or its name. Empty for the holder.
  SourceLocation place;
};

// Reads DWARF line tables, each when it is first needed. They stay in the binary under split DWARF, and
// cost far less to read than the tree of declarations, which is asked only where they cannot tell.
class LineTable {
 public:
  explicit LineTable(const ElfFile& file);

  // Where the function that starts at `begin` is defined, whatever is inlined at its start.
  SourceLocation function_at(uint64_t begin);
  // Where the code at `address` belongs, innermost first: in each function that was inlined there, and last
  // in that function itself. Empty if it is not known.
  std::vector<SourceFrame> frames_at(uint64_t begin, uint64_t address);
  // That function as its source names it, or nothing.
  std::string name_at(uint64_t begin);
  // `whole` is the part that is in a .dwo file, or else the unit again.
  void for_each_unit(const std::function<void(Dwarf_Die& unit, Dwarf_Die& whole)>& visit) const;
  std::vector<CompileUnit> units() const;

 private:
  struct Range {
    uint64_t begin;
    uint64_t end;
    Dwarf_Die unit;
  };

  Dwarf_Die* unit_at(uint64_t address);
  Dwarf_Die* entry_at(Dwarf_Die& unit, uint64_t begin);
  SourceLocation declaration_at(Dwarf_Die& unit, uint64_t begin);

  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
  std::vector<Range> ranges_;  // Our own index, by address: clang emits no .debug_aranges.
  std::unordered_map<Dwarf_CU*, std::unordered_map<uint64_t, Dwarf_Die>> functions_;  // By unit and start.
};

}  // namespace xraykit
