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
  WaitKind wait;
};

constexpr Watched blocking(std::string_view name, WaitKind wait) { return {name, Import::kBlocking, wait}; }

constexpr Watched kWatched[] = {
    blocking("pthread_mutex_lock", WaitKind::kLock),
    blocking("pthread_rwlock_rdlock", WaitKind::kLock),
    blocking("pthread_rwlock_wrlock", WaitKind::kLock),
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
    {"setuid", Import::kRestrict},
    {"seteuid", Import::kRestrict},
    {"setreuid", Import::kRestrict},
    {"setresuid", Import::kRestrict},
    {"setrlimit", Import::kRestrict},
    {"setrlimit64", Import::kRestrict},
    {"prlimit", Import::kRestrict},
    {"prlimit64", Import::kRestrict},
    {"chroot", Import::kRestrict},
    {"unshare", Import::kRestrict},
    blocking("sleep", WaitKind::kSleep),
    blocking("usleep", WaitKind::kSleep),
    blocking("nanosleep", WaitKind::kSleep),
    blocking("clock_nanosleep", WaitKind::kSleep),
    blocking("thrd_sleep", WaitKind::kSleep),
    blocking("pthread_mutex_timedlock", WaitKind::kLock),
    blocking("pthread_mutex_clocklock", WaitKind::kLock),
    blocking("flock", WaitKind::kLock),
    blocking("lockf", WaitKind::kLock),
    blocking("pthread_cond_wait", WaitKind::kCondition),
    blocking("pthread_cond_timedwait", WaitKind::kCondition),
    blocking("pthread_cond_clockwait", WaitKind::kCondition),
    blocking("pthread_barrier_wait", WaitKind::kCondition),
    blocking("cnd_wait", WaitKind::kCondition),
    blocking("sem_wait", WaitKind::kCondition),
    blocking("sem_timedwait", WaitKind::kCondition),
    blocking("pause", WaitKind::kCondition),
    blocking("sigsuspend", WaitKind::kCondition),
    blocking("sigwait", WaitKind::kCondition),
    blocking("_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE", WaitKind::kCondition),
    blocking("_ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_"
             "untilEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE",
             WaitKind::kCondition),
    blocking("_ZNSt3__118condition_variable4waitERNS_11unique_lockINS_5mutexEEE", WaitKind::kCondition),
    blocking("pthread_join", WaitKind::kJoin),
    blocking("thrd_join", WaitKind::kJoin),
    blocking("_ZNSt6thread4joinEv", WaitKind::kJoin),
    blocking("_ZNSt3__16thread4joinEv", WaitKind::kJoin),
    blocking("wait", WaitKind::kChild),
    blocking("waitpid", WaitKind::kChild),
    blocking("waitid", WaitKind::kChild),
    blocking("wait3", WaitKind::kChild),
    blocking("wait4", WaitKind::kChild),
    blocking("system", WaitKind::kChild),
    blocking("pclose", WaitKind::kChild),
    blocking("read", WaitKind::kIo),
    blocking("__read_chk", WaitKind::kIo),
    blocking("readv", WaitKind::kIo),
    blocking("write", WaitKind::kIo),
    blocking("writev", WaitKind::kIo),
    blocking("recv", WaitKind::kIo),
    blocking("recvfrom", WaitKind::kIo),
    blocking("recvmsg", WaitKind::kIo),
    blocking("send", WaitKind::kIo),
    blocking("sendto", WaitKind::kIo),
    blocking("sendmsg", WaitKind::kIo),
    blocking("accept", WaitKind::kIo),
    blocking("accept4", WaitKind::kIo),
    blocking("connect", WaitKind::kIo),
    blocking("poll", WaitKind::kIo),
    blocking("ppoll", WaitKind::kIo),
    blocking("select", WaitKind::kIo),
    blocking("pselect", WaitKind::kIo),
    blocking("epoll_wait", WaitKind::kIo),
    blocking("epoll_pwait", WaitKind::kIo),
    blocking("fsync", WaitKind::kIo),
    blocking("fdatasync", WaitKind::kIo),
    blocking("msync", WaitKind::kIo),
    blocking("getline", WaitKind::kIo),
    blocking("fgets", WaitKind::kIo),
};
constexpr size_t kStubs = sizeof kWatched / sizeof *kWatched, kStubSize = 32;
constexpr size_t kLocks = 3;  // The first of them.

#define XRAYKIT_MOST_STUBS "96"
static_assert(kStubs <= 96 && kLocks == 3);

extern "C" {
[[gnu::used, gnu::visibility("hidden")]] void* xraykit_import_targets[kStubs];
}

// Stub N saves the argument registers around xraykit_report_import(N), and jumps to what that returns. Locks
// are taken too often for that, so their stubs go straight on if the lock's first word says that it is free.
asm(".set MOST_STUBS, " XRAYKIT_MOST_STUBS "\n.set LOCKS, 3");
#if defined(__x86_64__)
constexpr unsigned kJumpSlot = R_X86_64_JUMP_SLOT;
asm(R"(
.pushsection .text
.p2align 5
xraykit_import_stubs:
  .cfi_startproc
  .set index, 0
  .rept MOST_STUBS
    .p2align 5
    .if index < LOCKS
      test %rdi, %rdi
      jz 2f
      cmpl $0, (%rdi)
      jne 2f
      jmp *xraykit_import_targets + 8 * index(%rip)
2:
    .endif
    mov $index, %r11d
    jmp 1f
    .set index, index + 1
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
.p2align 5
xraykit_import_stubs:
  .cfi_startproc
  .set index, 0
  .rept MOST_STUBS
    .p2align 5
    hint 34
    .if index < LOCKS
      cbz x0, 2f
      ldr w16, [x0]
      cbz w16, 3f
2:
    .endif
    mov x16, index
    b 1f
    .if index < LOCKS
3:
      mov x16, index
      b 4f
    .endif
    .set index, index + 1
  .endr
4:
  adrp x17, xraykit_import_targets
  add x17, x17, :lo12:xraykit_import_targets
  ldr x16, [x17, x16, lsl 3]
  br x16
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
  xraykit_import_targets[index] = dlsym(RTLD_DEFAULT, kWatched[index].name.data());
  const bool read_only = linkage.read_only.holds(slot);
  const uintptr_t page = slot / page_size() * page_size();
  if (xraykit_import_targets[index] == nullptr ||
      (read_only && sys(SYS_mprotect, page, page_size(), PROT_READ | PROT_WRITE) != 0))
    return;
  publish(*reinterpret_cast<const char**>(slot), xraykit_import_stubs + index * kStubSize);
  if (read_only) sys(SYS_mprotect, page, page_size(), PROT_READ);
}

}  // namespace

extern "C" [[gnu::used]] void* xraykit_report_import(uint64_t first, uint64_t second, size_t index,
                                                     uintptr_t slot) {
  xraykit_copy.owner->import(kWatched[index].import, kWatched[index].wait, slot, first, second);
  return xraykit_import_targets[index];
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
    const std::string_view name = names + symbol.st_name;
    for (size_t index = 0; index < kStubs; ++index)
      if (same(kWatched[index].name, name)) redirect(linkage, linkage.bias + relocations[i].r_offset, index);
  }
}

}  // namespace xraykit::runtime
