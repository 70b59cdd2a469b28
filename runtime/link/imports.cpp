#include "runtime/link/imports.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include "runtime/base/text.h"
#include "runtime/link/services.h"

#pragma weak dlsym

namespace xraykit::runtime {
namespace {

struct Watched {
  std::string_view name;
  Import import;
};

constexpr Watched kWatched[] = {
    {"pthread_setname_np", Import::kSetThreadName},
    {"prctl", Import::kPrctl},
    {"_exit", Import::kExit},
    {"_Exit", Import::kExit},
    {"execl", Import::kExec},
    {"execle", Import::kExec},
    {"execlp", Import::kExec},
    {"execv", Import::kExec},
    {"execve", Import::kExec},
    {"execvp", Import::kExec},
    {"execvpe", Import::kExec},
    {"fexecve", Import::kExec},
    {"longjmp", Import::kUnwind},
    {"_longjmp", Import::kUnwind},
    {"siglongjmp", Import::kUnwind},
    {"__longjmp_chk", Import::kUnwind},
    {"__cxa_throw", Import::kUnwind},
    {"__cxa_begin_catch", Import::kBeginCatch},
    {"abort", Import::kAbort},
    {"__assert_fail", Import::kAbort},
    {"raise", Import::kAbort},
};
constexpr size_t kStubs = 21, kStubSize = 16;
static_assert(sizeof kWatched / sizeof *kWatched == kStubs);

void* g_targets[kStubs];

// Stub N saves the argument registers around xraykit_report_import(N), and jumps to what that returns.
#if defined(__x86_64__)
constexpr unsigned kJumpSlot = R_X86_64_JUMP_SLOT;
asm(R"(
.pushsection .text
.p2align 4
xraykit_import_stubs:
  .cfi_startproc
  .irp index, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20
    .p2align 4
    mov $\index, %r11d
    jmp 1f
  .endr
1:
  .irp register, rax, rdi, rsi, rdx, rcx, r8, r9
    push %\register
    .cfi_adjust_cfa_offset 8
  .endr
  mov %r11, %rdx
  lea 56(%rsp), %rcx
  call xraykit_report_import
  mov %rax, %r11
  .irp register, r9, r8, rcx, rdx, rsi, rdi, rax
    pop %\register
    .cfi_adjust_cfa_offset -8
  .endr
  jmp *%r11
  .cfi_endproc
.popsection
)");
#else
constexpr unsigned kJumpSlot = R_AARCH64_JUMP_SLOT;
asm(R"(
.pushsection .text
.p2align 4
xraykit_import_stubs:
  .cfi_startproc
  .irp index, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20
    .p2align 4
    hint 34
    mov x16, \index
    b 1f
  .endr
1:
  stp x29, x30, [sp, -80]!
  .cfi_def_cfa_offset 80
  .cfi_offset 29, -80
  .cfi_offset 30, -72
  stp x0, x1, [sp, 16]
  stp x2, x3, [sp, 32]
  stp x4, x5, [sp, 48]
  stp x6, x7, [sp, 64]
  mov x2, x16
  add x3, sp, 72
  bl xraykit_report_import
  mov x16, x0
  ldp x0, x1, [sp, 16]
  ldp x2, x3, [sp, 32]
  ldp x4, x5, [sp, 48]
  ldp x6, x7, [sp, 64]
  ldp x29, x30, [sp], 80
  .cfi_def_cfa_offset 0
  .cfi_restore 29
  .cfi_restore 30
  br x16
  .cfi_endproc
.popsection
)");
#endif

extern "C" [[gnu::visibility("hidden")]] const char xraykit_import_stubs[];

struct Linkage {
  uintptr_t bias;
  const ElfW(Dyn) * dynamic;
  Range read_only;  // After relocation.

  uintptr_t value(ElfW(Sxword) tag) const {
    for (const ElfW(Dyn)* entry = dynamic; entry != nullptr && entry->d_tag != DT_NULL; ++entry)
      if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
  }

  // The loader relocates these only where the section is writable.
  template <typename T>
  const T* table(ElfW(Sxword) tag) const {
    return reinterpret_cast<const T*>(value(tag) < bias ? value(tag) + bias : value(tag));
  }
};

Linkage own_linkage() {
  Linkage linkage = {};
  for_each_loaded_module([&](const dl_phdr_info& module) {
    if (!module_holds(module, &xraykit_copy)) return;
    linkage.bias = module.dlpi_addr;
    for (size_t i = 0; i < module.dlpi_phnum; ++i) {
      const ElfW(Phdr) & segment = module.dlpi_phdr[i];
      const uintptr_t begin = module.dlpi_addr + segment.p_vaddr, page = page_size();
      if (segment.p_type == PT_DYNAMIC) linkage.dynamic = reinterpret_cast<const ElfW(Dyn)*>(begin);
      if (segment.p_type == PT_GNU_RELRO)
        linkage.read_only = {begin / page * page, (begin + segment.p_memsz) / page * page};
    }
  });
  return linkage;
}

void redirect(const Linkage& linkage, uintptr_t slot, size_t index) {
  g_targets[index] = dlsym(RTLD_DEFAULT, kWatched[index].name.data());
  const bool read_only = linkage.read_only.holds(slot);
  const uintptr_t page = slot / page_size() * page_size();
  if (g_targets[index] == nullptr ||
      (read_only && sys(SYS_mprotect, page, page_size(), PROT_READ | PROT_WRITE) != 0))
    return;
  publish(*reinterpret_cast<const char**>(slot), xraykit_import_stubs + index * kStubSize);
  if (read_only) sys(SYS_mprotect, page, page_size(), PROT_READ);
}

}  // namespace

extern "C" [[gnu::used]] void* xraykit_report_import(uint64_t first, uint64_t second, size_t index,
                                                     uintptr_t slot) {
  xraykit_copy.owner->import(kWatched[index].import, slot, first, second);
  return g_targets[index];
}

void watch_imports() {
  const Linkage linkage = own_linkage();
  const size_t count = &dlsym != nullptr ? linkage.value(DT_PLTRELSZ) / sizeof(ElfW(Rela)) : 0;
  const auto* relocations = linkage.table<ElfW(Rela)>(DT_JMPREL);
  const auto* symbols = linkage.table<ElfW(Sym)>(DT_SYMTAB);
  const auto* names = linkage.table<char>(DT_STRTAB);
  for (size_t i = 0; i < count; ++i) {
    const ElfW(Sym) & symbol = symbols[ELF64_R_SYM(relocations[i].r_info)];
    // With a value, the symbol is the module's own, or its address is this very PLT entry. A weak one may
    // be missing, and a failed look-up would leave its mark in dlerror.
    if (ELF64_R_TYPE(relocations[i].r_info) != kJumpSlot || symbol.st_value != 0 ||
        ELF64_ST_BIND(symbol.st_info) == STB_WEAK)
      continue;
    const char* name = names + symbol.st_name;
    if (name[0] == '_' && name[1] == 'Z') continue;  // Most of a C++ library's many slots.
    for (size_t index = 0; index < kStubs; ++index)
      if (same(kWatched[index].name, name)) redirect(linkage, linkage.bias + relocations[i].r_offset, index);
  }
}

}  // namespace xraykit::runtime
