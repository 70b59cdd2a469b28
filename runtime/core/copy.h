// Every instrumented module links its own hidden copy of the runtime, since a sled reaches only 2 GiB and a
// library may be loaded by any host. One copy is the owner: its state is the process's, and the others'
// hooks call into it.
#pragma once

#include <link.h>

#include "formats/xray_sled.h"
#include "runtime/base/libc.h"
#include "runtime/base/startup.h"

// Copies built from different sources must not find each other. Raise it when anything they share changes.
#define XRAYKIT_COPY_VERSION 4

namespace xraykit::runtime {

struct Module;
struct Services;

// This copy's hooks, and its room for stubs. A branch reaches only so far, so each module uses its own.
struct Trampolines {
  void (*entry)();
  void (*entry_with_argument)();
  void (*exit)();
  void (*exit_with_id)();
  void (*tail_exit)();
  void (*fentry)();
  void (*freturn)();
  // For stubs: the entry hooks, GCC's exit hook when it is jumped to, and Hook::kSample.
  void (*stub_entry)();
  void (*stub_fentry)();
  void (*stub_return)();
  void (*stub_sample)();
  uint8_t *stubs, *stubs_end;
};

struct Copy {
  // The hooks read these two, at offsets that layout_x86_64.h checks.
  intptr_t thread_offset;  // ThreadKey::offset, once the module is registered.
  const Services* owner;   // Null while the runtime is idle.

  const Copy* self;  // Differs from `this` until the module has been relocated.
  const Services* services;
  const formats::xray::SledEntry *sleds, *sleds_end;
  const Trampolines* trampolines;
  const char* analyzer_path;
  const char* (*default_xray_options)();
  // The loader lists the modules of the namespace that its caller lies in, so each copy asks for itself.
  void (*visit_modules)(ModuleVisitor visit, void* data);
  const Startup* startup;
  Module* module;
};

// The copy in a loaded module, which announces it in an ELF note: that needs no exported symbol.
Copy* copy_in(const dl_phdr_info& module, const Copy& caller);

inline bool is_executable(const dl_phdr_info& module) {
  return module.dlpi_name == nullptr || module.dlpi_name[0] == '\0';
}

// Calls `visit(type, name, description)` for each ELF note of a loaded module.
template <typename Visit>
void for_each_note(const dl_phdr_info& module, Visit visit) {
  for (size_t i = 0; i < module.dlpi_phnum; ++i) {
    const ElfW(Phdr) & segment = module.dlpi_phdr[i];
    if (segment.p_type != PT_NOTE) continue;
    const uintptr_t alignment = segment.p_align == 8 ? 8 : 4;
    const uintptr_t end = module.dlpi_addr + segment.p_vaddr + segment.p_memsz;
    for (uintptr_t at = module.dlpi_addr + segment.p_vaddr; at + sizeof(ElfW(Nhdr)) <= end;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(at);
      const uintptr_t description = round_up(at + sizeof note + note.n_namesz, alignment);
      if (description + note.n_descsz > end) break;
      visit(note.n_type,
            std::string_view(reinterpret_cast<const char*>(&note + 1),
                             note.n_namesz > 0 ? note.n_namesz - 1 : 0),
            std::string_view(reinterpret_cast<const char*>(description), note.n_descsz));
      at = round_up(description + note.n_descsz, alignment);
    }
  }
}

template <typename Visit>
void for_each_loaded_module(const Copy& caller, Visit visit) {
  caller.visit_modules(
      [](dl_phdr_info* module, size_t, void* visitor) {
        (*static_cast<Visit*>(visitor))(*module);
        return 0;
      },
      &visit);
}

bool module_holds(const dl_phdr_info& module, const void* address);

}  // namespace xraykit::runtime

extern "C" [[gnu::visibility("hidden")]] xraykit::runtime::Copy xraykit_copy;
