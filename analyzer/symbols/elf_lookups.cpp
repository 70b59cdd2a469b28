#include "symbols/elf_lookups.h"

#include <gelf.h>

#include <cstring>

namespace xraykit {
namespace {

std::string symbol_bound_to(const ElfFile& file, uint64_t slot) {
  Elf_Scn* symbols = file.section(".dynsym");
  GElf_Shdr header;
  if (symbols == nullptr || !gelf_getshdr(symbols, &header)) return "";
  for (const char* name : {".rela.plt", ".rela.dyn"}) {
    Elf_Data* relocations = elf_getdata(file.section(name), nullptr);
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int index = 0; gelf_getrela(relocations, index, &relocation); ++index)
      if (relocation.r_offset == slot &&
          gelf_getsym(elf_getdata(symbols, nullptr), static_cast<int>(GELF_R_SYM(relocation.r_info)),
                      &symbol))
        if (const char* text = elf_strptr(file.get(), header.sh_link, symbol.st_name)) return text;
  }
  return "";
}

}  // namespace

std::string_view code_at(const ElfFile& file, uint64_t address) {
  GElf_Shdr header;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(file.get(), section)) != nullptr;) {
    if (!gelf_getshdr(section, &header) || (header.sh_flags & SHF_EXECINSTR) == 0) continue;
    const Elf_Data* data = elf_getdata(section, nullptr);
    if (data != nullptr && data->d_buf != nullptr && address - header.sh_addr < data->d_size)
      return std::string_view(static_cast<const char*>(data->d_buf), data->d_size)
          .substr(address - header.sh_addr);
  }
  return {};
}

uint64_t target_of(const ElfFile& file, uint64_t address, std::string_view opcode) {
  const std::string_view code = code_at(file, address);
  int32_t distance = 0;
  if (!code.starts_with(opcode) || code.size() < opcode.size() + sizeof distance) return 0;
  std::memcpy(&distance, code.data() + opcode.size(), sizeof distance);
  return address + opcode.size() + sizeof distance + static_cast<uint64_t>(distance);
}

std::pair<std::string, uint64_t> variable_at(const ElfFile& file, uint64_t address) {
  Elf_Scn* section = file.section(".symtab");
  GElf_Shdr header;
  if (section == nullptr || !gelf_getshdr(section, &header)) return {};
  GElf_Sym entry;
  for (int index = 0; gelf_getsym(elf_getdata(section, nullptr), index, &entry); ++index)
    if (GELF_ST_TYPE(entry.st_info) == STT_OBJECT && address - entry.st_value < entry.st_size)
      if (const char* name = elf_strptr(file.get(), header.sh_link, entry.st_name))
        return {name, address - entry.st_value};
  return {};
}

std::string imported_call_before(const ElfFile& file, uint64_t return_address) {
  uint64_t slot = target_of(file, return_address - 6, "\xff\x15");  // With -fno-plt.
  const uint64_t entry = slot == 0 ? target_of(file, return_address - 5, "\xe8") : 0;
  // A jump through the slot, perhaps after an endbr64 and a bnd prefix.
  for (const char* jump : {"\xff\x25", "\xf3\x0f\x1e\xfa\xff\x25", "\xf3\x0f\x1e\xfa\xf2\xff\x25"})
    if (slot == 0 && entry != 0) slot = target_of(file, entry, jump);
  return slot != 0 ? symbol_bound_to(file, slot) : "";
}

}  // namespace xraykit
