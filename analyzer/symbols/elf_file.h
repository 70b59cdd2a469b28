#pragma once

#include <libelf.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace xraykit {

// An ELF file in memory. It holds no descriptor, so any number can be open.
class ElfFile {
 public:
  // Throws if the file cannot be read or is not ELF.
  explicit ElfFile(std::filesystem::path path);

  Elf* get() const { return elf_.get(); }
  const std::filesystem::path& path() const { return path_; }

  std::string build_id() const;  // Lower-case hex; empty if there is none.
  // The first section of this name that has contents, or null.
  Elf_Scn* section(std::string_view name) const;
  bool has_line_tables() const { return section(".debug_line") || section(".zdebug_line"); }

 private:
  std::filesystem::path path_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
};

}  // namespace xraykit
