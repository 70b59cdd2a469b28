#include "runtime/base/libc.h"

#include "runtime/base/linkage.h"
#include "runtime/base/startup.h"
#include "runtime/base/text.h"

// Weak, so that it adds no library to those that the module needs.
#pragma weak _r_debug

namespace xraykit::runtime {
namespace {

// Before glibc 2.34, threads have a library of their own.
bool is_part_of_libc(std::string_view path) {
  const std::string_view name = after_last(path, '/');
  return same(first(name, 7), "libc.so") || same(first(name, 13), "libpthread.so");
}

// The loader's list for debuggers: that of the program's own namespace, even for a library that dlmopen gave
// a second libc. A program need not have DT_DEBUG, and mold leaves the weak symbol unbound, so both are
// tried.
const link_map* first_module() {
  dl_phdr_info program = {.dlpi_phdr = reinterpret_cast<const ElfW(Phdr)*>(auxiliary_value(AT_PHDR)),
                          .dlpi_phnum = static_cast<ElfW(Half)>(auxiliary_value(AT_PHNUM))};
  // Linkers put the header that describes the headers first.
  const bool is_placed = program.dlpi_phdr[0].p_type == PT_PHDR;
  program.dlpi_addr = auxiliary_value(AT_PHDR) - program.dlpi_phdr[0].p_vaddr;
  const auto* list = reinterpret_cast<const r_debug*>(is_placed ? Linkage::of(program).value(DT_DEBUG) : 0);
  if (list == nullptr) list = &_r_debug;
  return list != nullptr ? list->r_map : nullptr;
}

template <typename Function>
bool look_up(Function& function, std::string_view name) {
  for (const link_map* map = first_module(); map != nullptr; map = map->l_next) {
    const ElfW(Sym)* symbol =
        is_part_of_libc(map->l_name) ? Linkage{map->l_addr, map->l_ld}.find(name) : nullptr;
    if (symbol == nullptr) continue;
    function = reinterpret_cast<Function>(map->l_addr + symbol->st_value);
    return true;
  }
  return false;
}

}  // namespace

Libc g_libc;

[[gnu::weak]] void bind_static_libc() {}

bool find_libc() {
  bind_static_libc();
  Libc& libc = g_libc;
  return libc.visit_modules != nullptr ||
         (look_up(libc.create_key, "pthread_key_create") && look_up(libc.delete_key, "pthread_key_delete") &&
          look_up(libc.set_specific, "pthread_setspecific") &&
          look_up(libc.get_specific, "pthread_getspecific") && look_up(libc.self, "pthread_self") &&
          look_up(libc.at_fork, "__register_atfork") && look_up(libc.at_exit, "__cxa_atexit") &&
          look_up(libc.visit_modules, "dl_iterate_phdr"));
}

}  // namespace xraykit::runtime
