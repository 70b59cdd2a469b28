#include "symbols/line_table.h"

#include <dwarf.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "symbols/source_name.h"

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
  size_t index = 0;
  for (size_t step = std::bit_floor(count); step != 0; step /= 2)
    if (index + step <= count && address(index + step - 1) < begin) index += step;
  Dwarf_Line* last = nullptr;
  for (; index < count && address(index) == begin; ++index) {
    Dwarf_Line* row = dwarf_onesrcline(rows, index);
    if (has_flag(dwarf_lineendsequence, row)) continue;
    if (has_flag(dwarf_linebeginstatement, row)) return row;
    last = row;
  }
  return last;
}

// The outermost inlined call within `scope` that holds `address`.
std::optional<Dwarf_Die> inlined_call_at(Dwarf_Die scope, uint64_t address) {
  for (bool more = dwarf_child(&scope, &scope) == 0; more;) {
    const int tag = dwarf_tag(&scope);
    const bool is_inside =
        (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) && dwarf_haspc(&scope, address) > 0;
    if (is_inside && tag == DW_TAG_inlined_subroutine) return scope;
    more = (is_inside ? dwarf_child(&scope, &scope) : dwarf_siblingof(&scope, &scope)) == 0;
  }
  return std::nullopt;
}

int index_function(Dwarf_Die* function, void* by_start) {
  if (Dwarf_Addr base = 0, start = 0, end = 0; dwarf_ranges(function, 0, &base, &start, &end) > 0)
    static_cast<std::unordered_map<uint64_t, Dwarf_Die>*>(by_start)->emplace(start, *function);
  return DWARF_CB_OK;
}

}  // namespace

SourceLocation location_in(Dwarf_Die& unit, const char* file, int line, int column) {
  if (!file) return {};
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  // A relative folder (-ffile-prefix-map) is already part of the names of the files inside it.
  const bool join = folder && *file != '/' && !std::string_view(file).starts_with(std::string(folder) + '/');
  return {join ? std::string(folder) + '/' + file : file, static_cast<uint32_t>(line),
          static_cast<uint32_t>(column)};
}

// dwarf_decl_file() takes file 0 for none, though since DWARF 5 it is the unit's own source.
const char* file_of(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word index = 0;
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  const bool known =
      dwarf_formudata(dwarf_attr_integrate(&entry, name, &attribute), &index) == 0 &&
      dwarf_cu_info(attribute.cu, nullptr, nullptr, &unit, nullptr, nullptr, nullptr, nullptr) == 0 &&
      dwarf_getsrcfiles(&unit, &files, nullptr) == 0;
  return known ? dwarf_filesrc(files, index, nullptr, nullptr) : nullptr;
}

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

Dwarf_Die* LineTable::unit_at(uint64_t address) {
  const auto after = std::ranges::upper_bound(ranges_, address, {}, &Range::begin);
  return after == ranges_.begin() || std::prev(after)->end <= address ? nullptr : &std::prev(after)->unit;
}

Dwarf_Die* LineTable::entry_at(Dwarf_Die& unit, uint64_t begin) {
  const auto [entry, added] = functions_.try_emplace(unit.cu);
  if (added) {
    Dwarf_Die split{};  // The part that is in a .dwo file, if any.
    dwarf_cu_info(unit.cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
    dwarf_getfuncs(split.addr ? &split : &unit, index_function, &entry->second, 0);
  }
  const auto function = entry->second.find(begin);
  return function != entry->second.end() ? &function->second : nullptr;
}

SourceLocation LineTable::declaration_at(Dwarf_Die& unit, uint64_t begin) {
  Dwarf_Die* function = entry_at(unit, begin);
  int line = 0;
  if (function == nullptr || dwarf_decl_line(function, &line) != 0) return {};
  return location_in(unit, file_of(*function, DW_AT_decl_file), line, 0);
}

std::vector<SourceFrame> LineTable::frames_at(uint64_t begin, uint64_t address) {
  Dwarf_Die* unit = unit_at(address);
  const Dwarf_Die* function = unit != nullptr ? entry_at(*unit, begin) : nullptr;
  if (function == nullptr) return {};
  std::vector<SourceFrame> frames(1);
  for (auto call = inlined_call_at(*function, address); call; call = inlined_call_at(*call, address)) {
    Dwarf_Attribute attribute;
    Dwarf_Word line = 0;
    dwarf_formudata(dwarf_attr(&*call, DW_AT_call_line, &attribute), &line);
    frames.back().place = location_in(*unit, file_of(*call, DW_AT_call_file), static_cast<int>(line), 0);
    const char* symbol = dwarf_formstring(dwarf_attr_integrate(&*call, DW_AT_linkage_name, &attribute));
    const char* name = dwarf_diename(&*call);
    frames.push_back({symbol != nullptr ? symbol : name != nullptr ? name : "(unnamed)"});
  }
  Dwarf_Line* row = dwarf_getsrc_die(unit, address);
  int line = 0;
  dwarf_lineno(row, &line);
  frames.back().place = location_in(*unit, dwarf_linesrc(row, nullptr, nullptr), line, 0);
  std::ranges::reverse(frames);
  return frames;
}

std::string LineTable::name_at(uint64_t begin) {
  Dwarf_Die* unit = unit_at(begin);
  const Dwarf_Die* function = unit != nullptr ? entry_at(*unit, begin) : nullptr;
  return function != nullptr ? source_name(*function) : "";
}

void LineTable::for_each_unit(const std::function<void(Dwarf_Die& unit, Dwarf_Die& whole)>& visit) const {
  Dwarf_Die unit, split;
  uint8_t kind = 0;
  for (Dwarf_CU* at = nullptr;
       dwarf_ && dwarf_get_units(dwarf_.get(), at, &at, nullptr, &kind, &unit, &split) == 0;)
    visit(unit, kind == DW_UT_skeleton && split.addr != nullptr ? split : unit);
}

std::vector<CompileUnit> LineTable::units() const {
  std::vector<CompileUnit> units;
  for_each_unit([&](Dwarf_Die& unit, Dwarf_Die& whole) {
    Dwarf_Attribute attribute;
    if (const char* producer = dwarf_formstring(dwarf_attr(&whole, DW_AT_producer, &attribute)))
      units.push_back({location_in(unit, dwarf_diename(&whole), 0, 0).file, producer});
  });
  return units;
}

SourceLocation LineTable::function_at(uint64_t begin) {
  if (unit_at(begin) == nullptr) return {};
  Dwarf_Die& unit = *unit_at(begin);
  Dwarf_Line* row = opening_row(unit, begin);
  int line = 0, column = 0;
  dwarf_lineno(row, &line);
  dwarf_linecol(row, &column);
  // Where there is no prologue, clang starts with the first statement, which may be an inlined callee's, or
  // with an instruction that it gives no line at all.
  if (line == 0 || has_flag(dwarf_lineprologueend, row))
    if (SourceLocation declared = declaration_at(unit, begin); declared.line != 0) return declared;
  return location_in(unit, dwarf_linesrc(row, nullptr, nullptr), line, column);
}

}  // namespace xraykit
