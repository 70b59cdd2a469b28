#include "runtime/failure/detour.h"

#include <sys/mman.h>

#include "runtime/base/system.h"

namespace xraykit::runtime {
namespace {

#if defined(__x86_64__)
struct [[gnu::packed]] Jump {
  uint8_t load[6] = {0xf3, 0x0f, 0x1e, 0xfa, 0x48, 0xb8};  // endbr64; movabs $target, %rax
  uintptr_t target;
  uint8_t jump[2] = {0xff, 0xe0};  // jmp *%rax
};
#else
struct [[gnu::packed]] Jump {
  uint32_t load_and_jump[3] = {0xd503245f, 0x58000050, 0xd61f0200};  // bti c; ldr x16, target; br x16
  uintptr_t target;
};
#endif

}  // namespace

bool detour(uintptr_t function, uintptr_t replacement) {
  const uintptr_t page = function / page_size() * page_size(), length = function + sizeof(Jump) - page;
  if (sys(SYS_mprotect, page, length, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) return false;
  *reinterpret_cast<Jump*>(function) = {.target = replacement};
#if defined(__aarch64__)
  for (uintptr_t at = function; at < function + sizeof(Jump); at += sizeof(uint32_t))
    asm volatile("dc cvau, %0; dsb ish; ic ivau, %0; dsb ish; isb" : : "r"(at) : "memory");
#endif
  sys(SYS_mprotect, page, length, PROT_READ | PROT_EXEC);
  return true;
}

}  // namespace xraykit::runtime
