#include "symbols/debug_file.h"

#include <elfutils/libdwelf.h>
#include <isa-l/crc.h>

#include <cstdlib>
#include <sstream>
#include <vector>

#include "support/error.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> debug_folders() {
  std::vector<fs::path> folders;
  const char* given = std::getenv("XRAYKIT_DEBUG_PATH");
  std::istringstream list(given ? given : "");
  for (std::string folder; std::getline(list, folder, ':');)
    if (!folder.empty()) folders.emplace_back(folder);
  folders.emplace_back("/usr/lib/debug");
  return folders;
}

template <typename Predicate>
std::optional<ElfFile> first_that_fits(const std::vector<fs::path>& candidates, Predicate fits) {
  for (const fs::path& path : candidates) {
    try {
      ElfFile file(path);
      if (file.section(".symtab") && fits(file)) return file;
    } catch (const Error&) {
      continue;  // Most candidates do not exist.
    }
  }
  return std::nullopt;
}

uint32_t checksum(const ElfFile& file) {
  size_t size = 0;
  const char* bytes = elf_rawfile(file.get(), &size);
  return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes), size);
}

}  // namespace

std::optional<ElfFile> debug_file_by_build_id(const std::string& build_id) {
  if (build_id.size() < 4) return std::nullopt;
  std::vector<fs::path> candidates = debug_folders();
  for (fs::path& path : candidates)
    path /= fmt::format(".build-id/{}/{}.debug", build_id.substr(0, 2), build_id.substr(2));
  return first_that_fits(candidates, [&](const ElfFile& file) { return file.build_id() == build_id; });
}

std::optional<ElfFile> debug_file_by_link(const ElfFile& binary) {
  GElf_Word crc = 0;
  const char* name = dwelf_elf_gnu_debuglink(binary.get(), &crc);
  if (!name) return std::nullopt;
  const fs::path beside = fs::weakly_canonical(binary.path()).parent_path();
  std::vector<fs::path> candidates = {beside / name, beside / ".debug" / name};
  for (const fs::path& folder : debug_folders())
    candidates.insert(candidates.end(), {folder / beside.relative_path() / name, folder / name});
  const std::string build_id = binary.build_id();
  return first_that_fits(candidates, [&](const ElfFile& file) {
    return build_id.empty() ? checksum(file) == crc : file.build_id() == build_id;
  });
}

}  // namespace xraykit
