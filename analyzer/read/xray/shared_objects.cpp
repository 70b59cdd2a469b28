#include "read/xray/shared_objects.h"

#include <gelf.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <sstream>
#include <string>
#include <utility>

#include "read/xray/sled_map.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

struct Linkage {
  std::vector<std::string> needed;
  std::vector<fs::path> search_path;
};

void add_folders(const char* list, const fs::path& origin, std::vector<fs::path>& folders) {
  std::istringstream stream(list != nullptr ? list : "");
  for (std::string folder; std::getline(stream, folder, ':');) {
    for (const std::string_view variable : {"$ORIGIN", "${ORIGIN}"})
      if (folder.starts_with(variable)) folder.replace(0, variable.size(), origin.native());
    folders.emplace_back(folder);
  }
}

Linkage read_linkage(const fs::path& path) {
  const ElfFile file(path);
  Linkage linkage;
  GElf_Shdr header;
  Elf_Scn* section = file.section(".dynamic");
  if (!section || !gelf_getshdr(section, &header)) return linkage;
  GElf_Dyn entry;
  for (int index = 0; gelf_getdyn(elf_getdata(section, nullptr), index, &entry); ++index) {
    if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_RUNPATH && entry.d_tag != DT_RPATH) continue;
    const char* text = elf_strptr(file.get(), header.sh_link, entry.d_un.d_val);
    if (text && entry.d_tag == DT_NEEDED)
      linkage.needed.emplace_back(text);
    else
      add_folders(text, path.parent_path(), linkage.search_path);
  }
  return linkage;
}

struct Loaded {
  fs::path path;
  std::vector<size_t> dependencies;
  bool initialised = false;
};

// Breadth first, as the loader loads them. The system's folders are not searched: nothing there is
// instrumented.
std::vector<Loaded> load_order(const fs::path& executable) {
  std::vector<Loaded> loaded = {{fs::canonical(executable)}};
  std::vector<fs::path> common = read_linkage(loaded[0].path).search_path;
  add_folders(std::getenv("LD_LIBRARY_PATH"), {}, common);
  common.push_back(loaded[0].path.parent_path());
  for (size_t index = 0; index < loaded.size(); ++index) {
    Linkage linkage = read_linkage(loaded[index].path);
    linkage.search_path.append_range(common);
    for (const std::string& name : linkage.needed) {
      std::error_code ignored;
      const auto folder = std::ranges::find_if(linkage.search_path, [&](const fs::path& candidate) {
        return fs::is_regular_file(candidate / name, ignored) && is_elf(candidate / name);
      });
      if (folder == linkage.search_path.end()) continue;
      const fs::path library = fs::canonical(*folder / name);
      const auto position =
          static_cast<size_t>(std::ranges::find(loaded, library, &Loaded::path) - loaded.begin());
      if (position == loaded.size()) loaded.push_back({library});
      loaded[index].dependencies.push_back(position);
    }
  }
  return loaded;
}

}  // namespace

bool registers_with_xray(const fs::path& path) {
  if (!is_elf(path)) return false;
  const ElfFile file(path);
  GElf_Shdr header;
  Elf_Scn* section = file.section(".dynsym");
  if (!section || !gelf_getshdr(section, &header)) return false;
  GElf_Sym symbol;
  for (int index = 0; gelf_getsym(elf_getdata(section, nullptr), index, &symbol); ++index) {
    const char* name =
        symbol.st_shndx == SHN_UNDEF ? elf_strptr(file.get(), header.sh_link, symbol.st_name) : nullptr;
    if (name && std::string_view(name) == "__xray_register_dso") return true;
  }
  return false;
}

std::vector<fs::path> linked_xray_libraries(const fs::path& executable) {
  std::vector<Loaded> loaded = load_order(executable);
  std::vector<fs::path> libraries;
  // The last loaded goes first, each after its own dependencies.
  const auto initialise = [&](this const auto& self, size_t index) -> void {
    if (std::exchange(loaded[index].initialised, true)) return;
    for (const size_t dependency : loaded[index].dependencies) self(dependency);
    if (registers_with_xray(loaded[index].path)) libraries.push_back(loaded[index].path);
  };
  for (size_t index = loaded.size(); index-- > 1;) initialise(index);
  return libraries;
}

}  // namespace xraykit
