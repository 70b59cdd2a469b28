#include "symbols/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>

#include "support/descriptor.h"
#include "support/error.h"

namespace xraykit {

ElfFile::ElfFile(std::filesystem::path path) : path_(std::move(path)) {
  [[maybe_unused]] static const unsigned initialised = elf_version(EV_CURRENT);
  const Descriptor file(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file) throw file_error("open", path_);
  elf_.reset(elf_begin(file.get(), ELF_C_READ_MMAP, nullptr));
  if (elf_kind(get()) != ELF_K_ELF || elf_cntl(get(), ELF_C_FDREAD) != 0)
    throw Error("'{}' is not an ELF executable or library", path_.native());
}

std::string ElfFile::build_id() const {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(get(), &bytes);
  std::string hex;
  for (ssize_t i = 0; i < size; ++i) hex += fmt::format("{:02x}", static_cast<const uint8_t*>(bytes)[i]);
  return hex;
}

Elf_Scn* ElfFile::section(std::string_view name) const {
  size_t names = 0;
  if (elf_getshdrstrndx(get(), &names) != 0) return nullptr;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(get(), section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS) continue;
    const char* found = elf_strptr(get(), names, header.sh_name);
    if (found && found == name) return section;
  }
  return nullptr;
}

}  // namespace xraykit
