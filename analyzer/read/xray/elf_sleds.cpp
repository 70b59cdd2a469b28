#include <gelf.h>

#include <cstring>
#include <map>

#include "read/xray/sled_map.h"
#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

using namespace formats::xray;

using Place = std::pair<size_t, uint64_t>;  // A section's index and an offset in it; or 0 and an address.

struct Relocation {
  Place target;
  bool adds_to_field = false;  // REL rather than RELA.
};

class SledReader {
 public:
  explicit SledReader(const ElfFile& file) : elf_(file.get()), name_(printable(file.path().native())) {
    if (!gelf_getehdr(elf_, &header_) || header_.e_ident[EI_DATA] != ELFDATA2LSB)
      throw Error("'{}' is not a little-endian ELF file", name_);
    is_object_ = header_.e_type == ET_REL;
  }

  SledMap read() {
    size_t names = 0;
    elf_getshdrstrndx(elf_, &names);
    bool found = false;
    for_each_section([&](Elf_Scn* section, const GElf_Shdr& header) {
      const char* name = elf_strptr(elf_, names, header.sh_name);
      if (!name || std::strcmp(name, kSledSection) != 0 || header.sh_type == SHT_NOBITS) return;
      found = true;
      if (header_.e_ident[EI_CLASS] == ELFCLASS64)
        read_section<uint64_t>(section, header);
      else
        read_section<uint32_t>(section, header);
    });
    if (!found)
      throw Error(
          "'{}' has no {} section; build it with clang and SANITIZER=xray, 'xraykit cc' or -fxray-instrument",
          name_, kSledSection);
    return {is_object_ ? SledMap::Source::kObject : SledMap::Source::kLinked, std::move(sleds_)};
  }

 private:
  template <typename Visit>
  void for_each_section(Visit visit) const {
    GElf_Shdr header;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_, section));)
      if (gelf_getshdr(section, &header)) visit(section, header);
  }

  template <typename Word>
  void read_section(Elf_Scn* section, const GElf_Shdr& header) {
    using Entry = SledEntryOf<Word>;
    const Elf_Data* data = elf_rawdata(section, nullptr);
    if (!data || data->d_size % sizeof(Entry) != 0)
      throw Error("the {} section of '{}' is damaged: it is not a whole number of entries", kSledSection,
                  name_);
    for (size_t offset = 0; offset < data->d_size; offset += sizeof(Entry)) {
      Entry entry;
      std::memcpy(&entry, static_cast<const char*>(data->d_buf) + offset, sizeof entry);
      if (entry.kind > SledKind::kTypedEvent)
        throw Error("the {} section of '{}' is damaged: no sled has kind {}", kSledSection, name_,
                    static_cast<int>(entry.kind));
      const auto address = static_cast<Word>(header.sh_addr + offset);
      Place sled = {0, entry.sled_address(address)}, function = {0, entry.function_address(address)};
      // Old linked maps hold absolute addresses, which the loader fills in.
      if (is_object_ || (entry.version < Entry::kRelativeVersion && entry.function == 0)) {
        const Place here = is_object_ ? Place{elf_ndxscn(section), offset} : Place{0, address};
        sled = relocated(here, entry.sled, sled);
        function = relocated({here.first, here.second + sizeof(Word)}, entry.function, function);
      }
      add({0, static_cast<Word>(sled.second), static_cast<Word>(function.second), entry.kind,
           entry.always_instrument != 0, entry.version},
          function);
    }
  }

  void add(Sled sled, Place function) {
    if (sleds_.empty() || function != last_function_) ++last_id_;
    last_function_ = function;
    sled.id = last_id_;
    if (const auto symbol = symbols_.find(function); symbol != symbols_.end()) sled.symbol = symbol->second;
    sleds_.push_back(std::move(sled));
  }

  // Whether absolute or relative to its own place, a relocated field stands for its symbol plus its addend.
  Place relocated(Place field, uint64_t value, Place otherwise) {
    if (!std::exchange(has_tables_, true)) read_tables();
    const auto found = relocations_.find(field);
    if (found == relocations_.end()) return otherwise;
    const auto& [target, adds_to_field] = found->second;
    return {target.first, target.second + (adds_to_field ? value : 0)};
  }

  void read_tables() {
    for_each_section([&](Elf_Scn* section, const GElf_Shdr& header) {
      if (header.sh_type == SHT_SYMTAB_SHNDX && is_object_) extended_indices_ = elf_getdata(section, nullptr);
    });
    for_each_section([&](Elf_Scn* section, const GElf_Shdr& header) {
      if (header.sh_type == SHT_RELA || header.sh_type == SHT_REL) read_relocations(section, header);
      if (header.sh_type == SHT_SYMTAB && is_object_) read_symbols(section, header);
    });
  }

  // With more than 65,279 sections, a symbol's section is in a table of its own.
  Place place_of_symbol(Elf_Scn* table, int index, GElf_Sym& symbol) const {
    Elf32_Word extended = 0;
    if (!gelf_getsymshndx(elf_getdata(table, nullptr), extended_indices_, index, &symbol, &extended))
      symbol = {};
    const size_t section = symbol.st_shndx == SHN_XINDEX ? extended : symbol.st_shndx;
    return {is_object_ ? section : 0, symbol.st_value};
  }

  void read_relocations(Elf_Scn* section, const GElf_Shdr& header) {
    Elf_Data* data = elf_getdata(section, nullptr);
    const bool has_addends = header.sh_type == SHT_RELA;
    GElf_Rela entry = {};
    GElf_Rel bare = {};
    for (int index = 0; has_addends ? gelf_getrela(data, index, &entry) != nullptr
                                    : gelf_getrel(data, index, &bare) != nullptr;
         ++index) {
      if (!has_addends) entry = {bare.r_offset, bare.r_info, 0};
      GElf_Sym symbol;
      Place target = place_of_symbol(elf_getscn(elf_, header.sh_link),
                                     static_cast<int>(GELF_R_SYM(entry.r_info)), symbol);
      target.second += static_cast<uint64_t>(entry.r_addend);
      relocations_.try_emplace({is_object_ ? header.sh_info : 0, entry.r_offset},
                               Relocation{target, !has_addends});
    }
  }

  void read_symbols(Elf_Scn* section, const GElf_Shdr& header) {
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(elf_getdata(section, nullptr), index, &symbol); ++index) {
      const Place place = place_of_symbol(section, index, symbol);
      const char* name = elf_strptr(elf_, header.sh_link, symbol.st_name);
      if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC) symbols_.try_emplace(place, name);
    }
  }

  Elf* elf_;
  std::string name_;
  GElf_Ehdr header_ = {};
  bool is_object_ = false;

  bool has_tables_ = false;
  std::map<Place, Relocation> relocations_;
  std::map<Place, const char*> symbols_;
  Elf_Data* extended_indices_ = nullptr;

  std::vector<Sled> sleds_;
  Place last_function_;
  int32_t last_id_ = 0;
};

}  // namespace

SledMap read_elf_sleds(const ElfFile& file) { return SledReader(file).read(); }

}  // namespace xraykit
