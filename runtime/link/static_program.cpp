// What `-u xraykit_link_static` adds to a static program, which has no symbol table to look libc up in and no
// imports to watch.
#include <elf.h>

#include <cerrno>

#include "runtime/base/libc.h"
#include "runtime/base/startup.h"
#include "runtime/link/services.h"

// Reserved names, which tests leave alone.
extern "C" {
int __pthread_key_create(pthread_key_t*, void (*)(void*));
int __pthread_key_delete(pthread_key_t);
int __pthread_setspecific(pthread_key_t, const void*);
void* __pthread_getspecific(pthread_key_t);
int __register_atfork(void (*)(), void (*)(), void (*)(), void*);
int xraykit_at_exit(void (*)(void*, int), void*,
                    void*) asm("__cxa_atexit");  // glibc also passes the exit code.
int __sigaction(int, const struct sigaction*, struct sigaction*);
int __sigaltstack(const stack_t*, stack_t*);
extern const unsigned* const __abort_msg;
long __real_prctl(long, long, long, long, long);
long __real_syscall(long, long, long, long, long, long, long);
[[gnu::visibility("hidden")]] extern const ElfW(Ehdr) __ehdr_start;
}

namespace xraykit::runtime {
namespace {

pthread_t own_handle() {
#if defined(__x86_64__)
  return thread_pointer();
#else
  return pthread_self();
#endif
}

int visit_program(ModuleVisitor visit, void* data) {
  const auto start = reinterpret_cast<uintptr_t>(&__ehdr_start);
  dl_phdr_info program = {.dlpi_addr = __ehdr_start.e_type == ET_DYN ? start : 0,
                          .dlpi_name = "",
                          .dlpi_phdr = reinterpret_cast<const ElfW(Phdr)*>(start + __ehdr_start.e_phoff),
                          .dlpi_phnum = __ehdr_start.e_phnum};
  return visit(&program, sizeof program, data);
}

template <typename... Arguments>
void report(Import import, Arguments... arguments) {
  const uint64_t words[] = {static_cast<uint64_t>(arguments)...};
  if (const Services* owner = xraykit_copy.owner)
    owner->import(import, WaitKind::kNone, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)), words);
}

}  // namespace

void bind_static_libc() {
  g_libc = {.create_key = __pthread_key_create,
            .delete_key = __pthread_key_delete,
            .set_specific = __pthread_setspecific,
            .get_specific = __pthread_getspecific,
            .self = own_handle,
            .at_fork = __register_atfork,
            .at_exit = xraykit_at_exit,
            .visit_modules = visit_program,
            .errno_location = __errno_location,
            .sigaction = {__sigaction},
            .sigaltstack = __sigaltstack,
            .abort_message = &__abort_msg};
}

extern "C" {

void xraykit_link_static() {}

// The linker sends the program's calls here, so that the runtime hears of a sandbox.
long xraykit_prctl(long a, long b, long c, long d, long e) {
  report(Import::kPrctl, a, b, c, d, e);
  return __real_prctl(a, b, c, d, e);
}

long xraykit_syscall(long number, long a, long b, long c, long d, long e, long f) {
  report(Import::kSyscall, number, a, b, c, d, e);
  return __real_syscall(number, a, b, c, d, e, f);
}

}  // extern "C"

}  // namespace xraykit::runtime
