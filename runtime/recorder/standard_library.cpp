#include "runtime/recorder/standard_library.h"

#include <sys/mman.h>

#include <utility>

#include "formats/recording.h"
#include "runtime/base/text.h"

namespace xraykit::runtime {
namespace {

using formats::recording::Site;

Table<uint64_t> g_sizes;  // By the site of the function's start.
bool g_was_read[Modules::kMost];

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!starts_with(text, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// A project may specialise these for its own types, and then the code is its own.
bool may_be_specialised(std::string_view name) {
  for (const char* point : {"4hashI", "4lessI", "7greaterI", "8equal_toI", "4swapI", "9formatterI", "3getI",
                            "11char_traitsI", "14default_deleteI", "14numeric_limitsI", "9iter_swapI"})
    if (take_prefix(name, point)) return name.empty() || name[0] < 'a';  // Built-in types are lower case.
  return false;
}

bool is_standard(std::string_view name) {
  if (!take_prefix(name, "_Z")) return false;
  if (starts_with(name, "nwmPv")) return true;  // Placement new.
  // A local scope, a nested name, and a member function's qualifiers.
  for (const char* mark : {"Z", "N", "V", "K", "R", "O"}) take_prefix(name, mark);
  if (take_prefix(name, "9__gnu_cxx") || take_prefix(name, "Sa") || take_prefix(name, "Ss")) return true;
  if (!take_prefix(name, "St")) return false;
  take_prefix(name, "3__1");  // libc++
  // An optimiser inlines the body of a std::function into these.
  if (take_prefix(name, "17_Function_handlerI") || take_prefix(name, "10__function6__funcI")) return false;
  return !may_be_specialised(name);
}

// Optimised code may have the project's lambdas inlined in it, and then it is their only frame.
bool looks_unoptimised(uint64_t key) {
  return same({reinterpret_cast<const char*>(key), 4}, "\x55\x48\x89\xe5");  // push %rbp; mov %rsp, %rbp
}

// The `count` items at `offset`, or null if the file is too short.
template <typename Item>
const Item* items_at(std::string_view file, uint64_t offset, uint64_t count) {
  const bool fits = offset <= file.size() && count <= (file.size() - offset) / sizeof(Item);
  return fits ? reinterpret_cast<const Item*>(file.data() + offset) : nullptr;
}

void read_symbols(const Module& module, std::string_view file) {
  // The headers and the build id come first, so this tells a file that has been linked again since.
  constexpr size_t kIdentifyingBytes = 1024;
  if (!same(first(file, kIdentifyingBytes),
            {reinterpret_cast<const char*>(module.extent.begin), kIdentifyingBytes}))
    return;
  const auto& header = *items_at<ElfW(Ehdr)>(file, 0, 1);
  const auto* sections = items_at<ElfW(Shdr)>(file, header.e_shoff, header.e_shnum);
  for (size_t i = 0; sections != nullptr && i < header.e_shnum; ++i) {
    if (sections[i].sh_type != SHT_SYMTAB || sections[i].sh_link >= header.e_shnum) continue;
    const ElfW(Shdr) & strings = sections[sections[i].sh_link];
    const std::string_view names = first(after(file, strings.sh_offset), strings.sh_size);
    const uint64_t count = sections[i].sh_size / sizeof(ElfW(Sym));
    const auto* symbols = items_at<ElfW(Sym)>(file, sections[i].sh_offset, count);
    for (uint64_t n = 0; symbols != nullptr && n < count; ++n) {
      constexpr uint64_t kAhead = 16;  // The names lie in no order.
      if (n + kAhead < count) __builtin_prefetch(after(names, symbols[n + kAhead].st_name).data());
      if (ELF64_ST_TYPE(symbols[n].st_info) != STT_FUNC || symbols[n].st_size == 0) continue;
      constexpr size_t kTellingBytes = 40;
      if (is_standard(first(after(names, symbols[n].st_name), kTellingBytes)))
        g_sizes.put(Site::pack(module.number, symbols[n].st_value), symbols[n].st_size);
    }
  }
}

void read_module(const Module& module) {
  const File file(module.path.data(), O_RDONLY);
  const uint64_t size = file.size();
  const long address = sys(SYS_mmap, nullptr, size, PROT_READ, MAP_PRIVATE, file.fd(), 0);
  if (address < 0) return;
  read_symbols(module, {reinterpret_cast<const char*>(address), size});
  sys(SYS_munmap, address, size);
}

}  // namespace

uintptr_t end_of_standard_function(const Module& module, uint64_t key) {
  if (!looks_unoptimised(key)) return 0;
  if (!std::exchange(g_was_read[module.number], true)) read_module(module);
  // The key follows GCC's call or clang's sled, either of which may follow an endbr64.
  for (const uintptr_t hook_size : {5, 6, 11, 9, 10, 15})
    if (const uint64_t* size = g_sizes.find(Site::pack(module.number, key - hook_size - module.bias)))
      return *size > hook_size ? key - hook_size + *size : 0;
  return 0;
}

}  // namespace xraykit::runtime
