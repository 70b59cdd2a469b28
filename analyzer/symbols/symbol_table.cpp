#include "symbols/symbol_table.h"

#include <gelf.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace xraykit {
namespace {

using namespace std::string_view_literals;

constexpr std::array kCloneSuffixes = {".constprop"sv,  ".isra"sv,        ".part"sv,    ".cold"sv,
                                       ".localalias"sv, ".specialized"sv, ".argelim"sv, ".argprom"sv};
constexpr std::array kRenamingSuffixes = {".lto_priv"sv, ".llvm"sv, ".__uniq"sv};

std::string_view without_number(std::string_view symbol) {
  const size_t dot = symbol.find_last_not_of("0123456789");
  const bool numbered = dot != symbol.npos && dot != 0 && dot + 1 < symbol.size() && symbol[dot] == '.';
  return numbered ? symbol.substr(0, dot) : symbol;
}

// Removes one of `suffixes` and the number after it, if any.
bool remove_suffix(std::string_view& symbol, std::span<const std::string_view> suffixes) {
  const std::string_view stem = without_number(symbol);
  for (const std::string_view suffix : suffixes) {
    if (stem.size() <= suffix.size() || !stem.ends_with(suffix)) continue;
    symbol = stem.substr(0, stem.size() - suffix.size());
    return true;
  }
  return false;
}

// The plainest name wins. Of a constructor's aliases that is C2, the one that every compiler emits.
bool names_better(const Symbol& a, const Symbol& b) {
  const auto oddness = [](const Symbol& symbol) {
    const std::string_view name = symbol.name;
    return std::tuple(name != source_symbol(name), name.find_first_not_of('_'), symbol.weak, name.size());
  };
  return std::pair(oddness(a), std::string_view(b.name)) < std::pair(oddness(b), std::string_view(a.name));
}

size_t name_hash(const Symbol& symbol) { return std::hash<std::string_view>()(source_symbol(symbol.name)); }

}  // namespace

std::string_view without_clone_suffixes(std::string_view symbol) {
  while (remove_suffix(symbol, kCloneSuffixes)) continue;
  return symbol;
}

std::string_view source_symbol(std::string_view symbol) {
  if (!symbol.contains('.')) return symbol;
  while (remove_suffix(symbol, kCloneSuffixes) || remove_suffix(symbol, kRenamingSuffixes)) continue;
  // A number after any other suffix tells different code apart, as in "main._omp_fn.1".
  const std::string_view stem = without_number(symbol);
  return !stem.contains('.') ? stem : symbol;
}

SymbolTable::SymbolTable(const ElfFile& file) {
  Elf_Scn* section = file.section(".symtab");
  if (!section) section = file.section(".dynsym");
  GElf_Shdr header;
  if (!section || !gelf_getshdr(section, &header)) return;
  Elf_Data* entries = elf_getdata(section, nullptr);

  const char* unit_name = "";
  uint32_t unit = 1;
  GElf_Sym entry;
  for (int index = 0; gelf_getsym(entries, index, &entry); ++index) {
    const int type = GELF_ST_TYPE(entry.st_info), binding = GELF_ST_BIND(entry.st_info);
    if (type != STT_FILE && (type != STT_FUNC || entry.st_shndx == SHN_UNDEF)) continue;
    const char* name = elf_strptr(file.get(), header.sh_link, entry.st_name);
    if (!name) continue;
    if (type == STT_FILE) {
      unit_name = name;
      ++unit;
    } else if (*name) {
      const bool local = binding == STB_LOCAL && GELF_ST_VISIBILITY(entry.st_other) == STV_DEFAULT;
      symbols_.push_back({entry.st_value, entry.st_value + std::max<uint64_t>(entry.st_size, 1), name,
                          local ? unit_name : "", local ? unit : 0, local, binding == STB_WEAK});
    }
  }
  std::ranges::stable_sort(symbols_, {}, &Symbol::begin);
}

const Symbol* SymbolTable::find(uint64_t address) const {
  const auto after = std::ranges::upper_bound(symbols_, address, {}, &Symbol::begin);
  const Symbol* best = nullptr;
  for (auto alias = after; alias != symbols_.begin() && (--alias)->begin == std::prev(after)->begin;)
    if (address < alias->end && (!best || names_better(*alias, *best))) best = &*alias;
  return best;
}

std::vector<const Symbol*> SymbolTable::namesakes(const Symbol& symbol) {
  if (by_name_hash_.empty()) {
    for (const Symbol& each : symbols_) by_name_hash_.emplace_back(name_hash(each), &each);
    std::ranges::sort(by_name_hash_);
  }
  std::vector<const Symbol*> found;
  const auto hash = &decltype(by_name_hash_)::value_type::first;
  const size_t wanted = name_hash(symbol);
  for (auto at = std::ranges::lower_bound(by_name_hash_, wanted, {}, hash);
       at != by_name_hash_.end() && at->first == wanted; ++at)
    if (source_symbol(at->second->name) == source_symbol(symbol.name)) found.push_back(at->second);
  return found;
}

}  // namespace xraykit
