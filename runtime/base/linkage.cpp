#include "runtime/base/linkage.h"

#include "runtime/base/text.h"

namespace xraykit::runtime {
namespace {

// Each offers `accept` the indexes of the symbols that may have this name, and returns the first that it
// takes.
template <typename Accept>
uint32_t search_gnu_table(const uint32_t* table, std::string_view name, Accept accept) {
  uint32_t hash = 5381;
  for (const char c : name) hash = hash * 33 + static_cast<unsigned char>(c);
  const uint32_t bucket_count = table[0], first_symbol = table[1], filter_words = table[2];
  const uint32_t *buckets = table + 4 + size_t{filter_words} * 2, *chains = buckets + bucket_count;
  for (uint32_t index = bucket_count != 0 ? buckets[hash % bucket_count] : 0; index != 0; ++index) {
    const uint32_t chained = chains[index - first_symbol];  // Its lowest bit ends the chain.
    if ((chained | 1) == (hash | 1) && accept(index)) return index;
    if ((chained & 1) != 0) break;
  }
  return 0;
}

template <typename Accept>
uint32_t search_sysv_table(const uint32_t* table, std::string_view name, Accept accept) {
  uint32_t hash = 0;
  for (const char c : name) {
    hash = (hash << 4) + static_cast<unsigned char>(c);
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  const uint32_t *buckets = table + 2, *chains = buckets + table[0];
  uint32_t index = table[0] != 0 ? buckets[hash % table[0]] : 0;
  while (index != 0 && !accept(index)) index = chains[index];
  return index;
}

}  // namespace

Linkage Linkage::of(const dl_phdr_info& module) {
  Linkage linkage = {.bias = module.dlpi_addr};
  for (size_t i = 0; i < module.dlpi_phnum; ++i) {
    const ElfW(Phdr) & segment = module.dlpi_phdr[i];
    const uintptr_t begin = module.dlpi_addr + segment.p_vaddr, page = page_size();
    if (segment.p_type == PT_DYNAMIC) linkage.dynamic = reinterpret_cast<const ElfW(Dyn)*>(begin);
    if (segment.p_type == PT_GNU_RELRO)
      linkage.read_only = {begin / page * page, (begin + segment.p_memsz) / page * page};
  }
  return linkage;
}

uintptr_t Linkage::value(ElfW(Sxword) tag) const {
  for (const ElfW(Dyn)* entry = dynamic; entry != nullptr && entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == tag) return entry->d_un.d_val;
  return 0;
}

const ElfW(Sym) * Linkage::find(std::string_view name) const {
  constexpr ElfW(Half) kOldVersion = 0x8000;
  const auto* symbols = table<ElfW(Sym)>(DT_SYMTAB);
  const auto* versions = table<ElfW(Half)>(DT_VERSYM);
  const auto is_wanted = [&](uint32_t index) {
    return symbols[index].st_shndx != SHN_UNDEF &&
           (versions == nullptr || (versions[index] & kOldVersion) == 0) &&
           same(table<char>(DT_STRTAB) + symbols[index].st_name, name);
  };
  const auto *gnu = table<uint32_t>(DT_GNU_HASH), *sysv = table<uint32_t>(DT_HASH);
  const uint32_t index = gnu != nullptr    ? search_gnu_table(gnu, name, is_wanted)
                         : sysv != nullptr ? search_sysv_table(sysv, name, is_wanted)
                                           : 0;
  return index != 0 ? &symbols[index] : nullptr;
}

}  // namespace xraykit::runtime
