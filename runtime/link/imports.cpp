#include "runtime/link/imports.h"

#include <sys/mman.h>

#include "runtime/base/linkage.h"
#include "runtime/base/text.h"
#include "runtime/link/services.h"

namespace xraykit::runtime {
namespace {

struct Watched {
  std::string_view name;
  Import import;
  WaitKind wait;
};

constexpr Watched blocking(std::string_view name, WaitKind wait) { return {name, Import::kBlocking, wait}; }

constexpr Watched kWatched[] = {
    {"pthread_mutex_lock", Import::kLockMutex, WaitKind::kLock},
    {"pthread_rwlock_rdlock", Import::kLockShared, WaitKind::kLock},
    {"pthread_rwlock_wrlock", Import::kLockShared, WaitKind::kLock},
    {"_ZNSt6thread4joinEv", Import::kJoinObject, WaitKind::kJoin},
    {"prctl", Import::kPrctl},
    {"syscall", Import::kSyscall},
    {"__cxa_throw", Import::kThrow},
    {"pthread_setname_np", Import::kSetThreadName},
    {"_exit", Import::kExit},
    {"_Exit", Import::kExit},
    {"execl", Import::kExec},
    {"execle", Import::kExecWithList},
    {"execlp", Import::kExec},
    {"execv", Import::kExec},
    {"execve", Import::kExecWithEnvironment},
    {"execvp", Import::kExec},
    {"execvpe", Import::kExecWithEnvironment},
    {"posix_spawn", Import::kSpawn},
    {"posix_spawnp", Import::kSpawn},
    {"fexecve", Import::kExecOfDescriptor},
    {"longjmp", Import::kUnwind},
    {"_longjmp", Import::kUnwind},
    {"siglongjmp", Import::kUnwind},
    {"__longjmp_chk", Import::kUnwind},
    {"__cxa_begin_catch", Import::kBeginCatch},
    {"abort", Import::kAbort},
    {"__assert_fail", Import::kAbort},
    {"_ZSt21__glibcxx_assert_failPKciS0_S0_", Import::kFailedCheck},
    {"raise", Import::kRaise},
    {"kill", Import::kKill},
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
    blocking("pause", WaitKind::kSleep),
    blocking("sigsuspend", WaitKind::kCondition),
    blocking("sigwait", WaitKind::kCondition),
    blocking("_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE", WaitKind::kCondition),
    blocking("_ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_"
             "untilEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE",
             WaitKind::kCondition),
    // Latches, barriers, semaphores and atomic waits, from libstdc++ 16.
    blocking("_ZNSt8__detail11__wait_implEPKvRNS_16__wait_args_baseE", WaitKind::kCondition),
    blocking("_ZNSt8__detail17__wait_until_implEPKvRNS_16__wait_args_"
             "baseERKNSt6chrono8durationIlSt5ratioILl1ELl1000000000EEEE",
             WaitKind::kCondition),
    blocking("_ZNSt3__118condition_variable4waitERNS_11unique_lockINS_5mutexEEE", WaitKind::kCondition),
    {"pthread_join", Import::kJoinHandle, WaitKind::kJoin},
    {"thrd_join", Import::kJoinHandle, WaitKind::kJoin},
    {"_ZNSt3__16thread4joinEv", Import::kJoinObject, WaitKind::kJoin},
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
constexpr size_t kJoinThread = kLocks, kFirstForSandbox = kJoinThread + 1, kForSandbox = 2,
                 kThrow = kFirstForSandbox + kForSandbox;

#define XRAYKIT_MOST_STUBS "104"
static_assert(kStubs <= 104 && kLocks == 3);

extern "C" {
[[gnu::used, gnu::visibility("hidden")]] void* xraykit_import_targets[kStubs];
}

// Stub N saves the argument registers around xraykit_report_import(registers, N), and jumps to what that
// returns. Locks are taken too often for that, so their stubs go straight on if the lock's first word says
// that it is free.
asm(".set MOST_STUBS, " XRAYKIT_MOST_STUBS "\n.set LOCKS, 3");
#if defined(__x86_64__)
constexpr unsigned kJumpSlot = R_X86_64_JUMP_SLOT, kDataSlot = R_X86_64_GLOB_DAT;
asm(R"(
.pushsection .text
.p2align 5
xraykit_import_stubs:
  .cfi_startproc
  .set index, 0
  .rept MOST_STUBS
    .p2align 5
    endbr64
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
  .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
    push %\register
    .cfi_adjust_cfa_offset 8
  .endr
  mov %rsp, %rdi
  mov %r11, %rsi
  lea 56(%rsp), %rdx
  call xraykit_report_import
  mov %rax, %r11
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
    pop %\register
    .cfi_adjust_cfa_offset -8
  .endr
  jmp *%r11
  .cfi_endproc
.popsection
)");
#else
constexpr unsigned kJumpSlot = R_AARCH64_JUMP_SLOT, kDataSlot = R_AARCH64_GLOB_DAT;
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
  add x0, sp, 16
  mov x1, x16
  add x2, sp, 72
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

// What the loader would bind `name` to, or null if that is not certain: a library from dlopen may prefer
// another definition than the first.
void* definition_of(std::string_view name, const dl_phdr_info& importer) {
  void* first_found = nullptr;
  size_t definitions = 0;
  bool is_past_loader = false, is_from_dlopen = false;
  for_each_loaded_module(xraykit_copy, [&](const dl_phdr_info& module) {
    is_past_loader |= !is_executable(module) && module.dlpi_addr == auxiliary_value(AT_BASE);
    if (module.dlpi_phdr == importer.dlpi_phdr) is_from_dlopen = is_past_loader;
    const ElfW(Sym)* symbol = Linkage::of(module).find(name);
    if (symbol != nullptr && definitions++ == 0 && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC)
      first_found = reinterpret_cast<void*>(module.dlpi_addr + symbol->st_value);
  });
  return is_from_dlopen && definitions > 1 ? nullptr : first_found;
}

bool is_named(const dl_phdr_info& module, std::initializer_list<const char*> starts) {
  const std::string_view name = after_last(is_executable(module) ? "" : module.dlpi_name, '/');
  for (const char* start : starts)
    if (starts_with(name, start)) return true;
  return false;
}

bool is_system_library(const dl_phdr_info& module) {
  return is_named(module, {"ld-linux", "libc.so", "libm.so", "libstdc++.", "libc++", "libgcc_s."});
}

bool is_in_system_library(const void* address) {
  bool found = false;
  for_each_loaded_module(xraykit_copy, [&](const dl_phdr_info& module) {
    found |= module_holds(module, address) && is_system_library(module);
  });
  return found;
}

void redirect(const dl_phdr_info& module, const Linkage& linkage, uintptr_t slot, size_t index) {
  const char* const stub = xraykit_import_stubs + index * kStubSize;
  void* target = *reinterpret_cast<void**>(slot);
  if (target == stub || target == nullptr) return;
  // A slot that has not been bound yet leads back into its own module.
  if (module_holds(module, target)) target = definition_of(kWatched[index].name, module);
  void*& known = xraykit_import_targets[index];
  if (target == nullptr || (known != nullptr && known != target)) return;
  // A lock's stub reads the lock, and a mock may be given any pointer.
  if (index < kLocks && !is_in_system_library(target)) return;
  known = target;
  const bool read_only = linkage.read_only.holds(slot);
  const uintptr_t page = slot / page_size() * page_size();
  if (read_only && sys(SYS_mprotect, page, page_size(), PROT_READ | PROT_WRITE) != 0) return;
  publish(*reinterpret_cast<const char**>(slot), stub);
  if (read_only) sys(SYS_mprotect, page, page_size(), PROT_READ);
}

// Mangled names are long, and nearly all differ within two letters.
bool is_spelt(const char* name, std::string_view letters) {
  for (const char letter : letters)
    if (*name++ != letter) return false;
  return *name == '\0';
}

// Redirects the slots of one kind that lead to kWatched[first] and the `count` - 1 after it.
void watch(const dl_phdr_info& module, unsigned kind, size_t first, size_t count) {
  const Linkage linkage = Linkage::of(module);
  const auto* relocations = linkage.table<ElfW(Rela)>(kind == kJumpSlot ? DT_JMPREL : DT_RELA);
  const size_t size = linkage.value(kind == kJumpSlot ? DT_PLTRELSZ : DT_RELASZ) / sizeof *relocations;
  const auto* symbols = linkage.table<ElfW(Sym)>(DT_SYMTAB);
  const auto* names = linkage.table<char>(DT_STRTAB);
  for (size_t i = kind == kJumpSlot ? 0 : linkage.value(DT_RELACOUNT); i < size; ++i) {
    const ElfW(Sym) & symbol = symbols[ELF64_R_SYM(relocations[i].r_info)];
    // With a value, the symbol is the module's own, or its address is this very PLT entry.
    if (ELF64_R_TYPE(relocations[i].r_info) != kind || (symbol.st_value != 0 && first != kThrow)) continue;
    const char* const name = names + symbol.st_name;
    for (size_t index = first; index < first + count; ++index)
      if (is_spelt(name, kWatched[index].name))
        redirect(module, linkage, linkage.bias + relocations[i].r_offset, index);
  }
}

}  // namespace

extern "C" [[gnu::used]] void* xraykit_report_import(const uint64_t* arguments, size_t index,
                                                     uintptr_t slot) {
  // A resident copy is no module, and has no owner but itself.
  const Services* owner = xraykit_copy.owner != nullptr ? xraykit_copy.owner : &kServices;
  owner->import(kWatched[index].import, kWatched[index].wait, slot, arguments);
  return xraykit_import_targets[index];
}

void watch_own_imports() {
  for_each_loaded_module(xraykit_copy, [](const dl_phdr_info& module) {
    if (!module_holds(module, &xraykit_copy)) return;
    watch(module, kJumpSlot, 0, kStubs);
    // With -fno-plt, a slot is also the function's address, which the program may compare. These are worth
    // it. std::async takes the address of std::thread::join, which has the same effect.
    watch(module, kDataSlot, kJoinThread, 1 + kForSandbox);
  });
}

void watch_plain_modules() {
  for_each_loaded_module(xraykit_copy, [](const dl_phdr_info& module) {
    // It throws on the program's behalf, as in std::vector::at.
    if (is_named(module, {"libstdc++.", "libc++."})) watch(module, kJumpSlot, kThrow, 1);
    // System libraries start no sandbox, and searching them would take longer than the rest of start-up.
    if (is_system_library(module) || copy_in(module, xraykit_copy) != nullptr) return;
    for (const unsigned kind : {kJumpSlot, kDataSlot}) watch(module, kind, kFirstForSandbox, kForSandbox);
    watch(module, kJumpSlot, kThrow, 1);
  });
}

}  // namespace xraykit::runtime
