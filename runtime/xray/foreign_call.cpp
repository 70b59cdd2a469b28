#include "runtime/xray/foreign_call.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace xraykit::runtime {
namespace {

using Function = void (*)(uint64_t, uint64_t, uint64_t);

// Every save area is at least this large, which also makes the callee's hooks look like a signal handler's.
constexpr size_t kLegacyArea = 512;

#if defined(__x86_64__)

constexpr uint32_t kUpperHalves = 0x44,
                   kVectorState = 0xe7;  // XSAVE components: AVX and ZMM; all up to AVX-512.
constexpr size_t kHeader = 64, kAreaToAvx512 = 2688;

enum Support : uint8_t { kUnknown, kLegacyOnly, kXsave, kXsaveAndInUse };

Support support() {
  static Support known;
  if (known == kUnknown) {
    constexpr unsigned kStateLeaf = 0xd, kInUse = 4;
    unsigned a, b, c, d;
    __cpuid(1, a, b, c, d);
    const bool has_xsave = (c & bit_OSXSAVE) != 0;
    if (has_xsave) __cpuid_count(kStateLeaf, 1, a, b, c, d);
    known = !has_xsave ? kLegacyOnly : (a & kInUse) != 0 ? kXsaveAndInUse : kXsave;
  }
  return known;
}

bool upper_halves_are_zero() {
  uint32_t in_use;
  asm volatile("xgetbv" : "=a"(in_use) : "c"(1) : "edx");
  return (in_use & kUpperHalves) == 0;
}

[[gnu::noinline]] void call_saving_sse(Function function, uint64_t a, uint64_t b, uint64_t c) {
  alignas(16) char area[kLegacyArea];
  asm volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n movaps %%xmm\\n, 16*\\n(%0)\n .endr"
               :
               : "r"(area)
               : "memory");
  function(a, b, c);
  asm volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n movaps 16*\\n(%0), %%xmm\\n\n .endr"
               :
               : "r"(area)
               : "memory");
}

[[gnu::noinline]] void call_saving_all(Function function, uint64_t a, uint64_t b, uint64_t c) {
  alignas(64) char area[kAreaToAvx512];
  __builtin_memset(area + kLegacyArea, 0, kHeader);
  asm volatile("xsave64 (%0)" : : "r"(area), "a"(kVectorState), "d"(0) : "memory");
  function(a, b, c);
  asm volatile("xrstor64 (%0)" : : "r"(area), "a"(kVectorState), "d"(0) : "memory");
}

#endif

}  // namespace

void call_with_registers_saved(ForeignFunction function, uint64_t a, uint64_t b, uint64_t c,
                               [[maybe_unused]] Live live) {
  const auto callee = reinterpret_cast<Function>(function);
#if defined(__x86_64__)
  // XSAVE costs ten times as much.
  if (support() == kLegacyOnly ||
      (live == Live::kArguments && support() == kXsaveAndInUse && upper_halves_are_zero()))
    call_saving_sse(callee, a, b, c);
  else
    call_saving_all(callee, a, b, c);
#else
  char area[kLegacyArea];  // The portable hooks are ordinary calls, so the compiler has saved the rest.
  callee(a, b, c);
  asm volatile("" : : "r"(area) : "memory");
#endif
}

}  // namespace xraykit::runtime
