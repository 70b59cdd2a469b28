#include "symbols/line_table.h"

#include <dwarf.h>

#include <algorithm>
#include <ranges>

namespace xraykit {
namespace {

uint64_t address_of(Dwarf_Line* row) {
  Dwarf_Addr address = 0;
  dwarf_lineaddr(row, &address);
  return address;
}

bool has_flag(int (*read)(Dwarf_Line*, bool*), Dwarf_Line* row) {
  bool flag = false;
  return read(row, &flag) == 0 && flag;
}

// Several rows can share a function's first address: the tail of the function before it, which begins no
// statement, then its own opening, then any callees inlined there.
Dwarf_Line* opening_row(Dwarf_Die& unit, uint64_t begin) {
  Dwarf_Lines* rows = nullptr;
  size_t count = 0;
  if (dwarf_getsrclines(&unit, &rows, &count) != 0) return nullptr;
  const auto address = [rows](size_t index) { return address_of(dwarf_onesrcline(rows, index)); };
  Dwarf_Line* last = nullptr;
  for (const size_t index :
       std::ranges::equal_range(std::views::iota(size_t{0}, count), begin, {}, address)) {
    Dwarf_Line* row = dwarf_onesrcline(rows, index);
    if (has_flag(dwarf_lineendsequence, row)) continue;
    if (has_flag(dwarf_linebeginstatement, row)) return row;
    last = row;
  }
  return last;
}

}  // namespace

LineTable::LineTable(const ElfFile& file)
    : dwarf_(dwarf_begin_elf(file.get(), DWARF_C_READ, nullptr), dwarf_end) {
  Dwarf_Die unit;
  for (Dwarf_CU* at = nullptr;
       dwarf_ && dwarf_get_units(dwarf_.get(), at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
    Dwarf_Addr base = 0, begin = 0, end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(&unit, next, &base, &begin, &end)) > 0;)
      if (begin > 1 && begin < end) ranges_.push_back({begin, end, unit});  // Discarded code lies at 0 or 1.
  }
  // Of the units that claim one inline function, the linker kept the first; it must be found first.
  std::ranges::reverse(ranges_);
  std::ranges::stable_sort(ranges_, {}, &Range::begin);
}

SourceLocation LineTable::function_at(uint64_t begin) const {
  const auto after = std::ranges::upper_bound(ranges_, begin, {}, &Range::begin);
  if (after == ranges_.begin() || std::prev(after)->end <= begin) return {};
  Dwarf_Die unit = std::prev(after)->unit;
  Dwarf_Line* row = opening_row(unit, begin);
  const char* file = dwarf_linesrc(row, nullptr, nullptr);
  int line = 0, column = 0;
  if (!file || dwarf_lineno(row, &line) != 0 || dwarf_linecol(row, &column) != 0) return {};

  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  // A relative folder (-ffile-prefix-map) is already part of the names of the files inside it.
  const bool join = folder && *file != '/' && !std::string_view(file).starts_with(std::string(folder) + '/');
  return {join ? std::string(folder) + '/' + file : file, static_cast<uint32_t>(line),
          static_cast<uint32_t>(column)};
}

}  // namespace xraykit
