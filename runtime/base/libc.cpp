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
  return starts_with(name, "libc.so") || starts_with(name, "libpthread.so");
}

template <typename Function>
bool look_up(Function& function, std::string_view name, unsigned passed_over = 0) {
  for (const link_map* map = first_module(); map != nullptr; map = map->l_next) {
    const ElfW(Sym)* symbol =
        is_part_of_libc(map->l_name) ? Linkage{map->l_addr, map->l_ld}.find(name) : nullptr;
    if (symbol == nullptr || passed_over-- != 0) continue;
    function = reinterpret_cast<Function>(map->l_addr + symbol->st_value);
    return true;
  }
  return false;
}

}  // namespace

Libc g_libc;

dl_phdr_info program_module() {
  dl_phdr_info program = {.dlpi_phdr = reinterpret_cast<const ElfW(Phdr)*>(auxiliary_value(AT_PHDR)),
                          .dlpi_phnum = static_cast<ElfW(Half)>(auxiliary_value(AT_PHNUM))};
  // Linkers put the header that describes the headers first. Without it, the program cannot be placed.
  if (program.dlpi_phdr[0].p_type != PT_PHDR) return {};
  program.dlpi_addr = auxiliary_value(AT_PHDR) - program.dlpi_phdr[0].p_vaddr;
  return program;
}

// The loader's list for debuggers: that of the program's own namespace, even for a library that dlmopen gave
// a second libc. A program need not have DT_DEBUG, and mold leaves the weak symbol unbound, so both are
// tried.
const link_map* first_module() {
  const auto* list = reinterpret_cast<const r_debug*>(Linkage::of(program_module()).value(DT_DEBUG));
  if (list == nullptr) list = &_r_debug;
  return list != nullptr ? list->r_map : nullptr;
}

[[gnu::weak]] void bind_static_libc() {}

bool find_libc() {
  bind_static_libc();
  Libc& libc = g_libc;
  if (libc.visit_modules != nullptr) return true;
  look_up(libc.sigaction[1], "__sigaction", 1);
  look_up(libc.abort_message, "__abort_msg");
  return (look_up(libc.errno_location, "__errno_location") && look_up(libc.sigaction[0], "__sigaction") &&
          look_up(libc.sigaltstack, "sigaltstack") && look_up(libc.create_key, "pthread_key_create") &&
          look_up(libc.delete_key, "pthread_key_delete") &&
          look_up(libc.set_specific, "pthread_setspecific") &&
          look_up(libc.get_specific, "pthread_getspecific") && look_up(libc.self, "pthread_self") &&
          look_up(libc.at_fork, "__register_atfork") && look_up(libc.at_exit, "__cxa_atexit") &&
          look_up(libc.visit_modules, "dl_iterate_phdr"));
}

}  // namespace xraykit::runtime
