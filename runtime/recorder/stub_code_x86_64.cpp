// A stub is jumped to from the very start or end of its function, so the stack pointer is the slot of the
// return address. Any register may be live there, and those that a stub uses are kept in the red zone.
//
// A stub does not close its thread's gate, which would take two more stores. It moves `top` in one
// instruction, to a frame with no slot yet, and a signal handler that finds such a frame keeps off the stack
// as it would for a closed gate (Thread::is_pushing).
#if defined(__x86_64__)

#include "runtime/recorder/stub_code_x86_64.h"

#include <sys/mman.h>

#include <algorithm>

#include "runtime/core/layout_x86_64.h"
#include "runtime/core/threads.h"
#include "runtime/recorder/counters.h"

namespace xraykit::runtime {
namespace {

// Placeholders in the templates. No instruction there has these bytes by itself.
enum Hole : uint32_t { kThread = 0x7a7a7a01, kTick, kIndex, kCounter, kBack, kHook, kSampleHook };

XRAYKIT_CONSTANT(HOLE_THREAD, 0x7a7a7a01, kThread);
XRAYKIT_CONSTANT(HOLE_TICK, 0x7a7a7a02, kTick);
XRAYKIT_CONSTANT(HOLE_INDEX, 0x7a7a7a03, kIndex);
XRAYKIT_CONSTANT(HOLE_COUNTER, 0x7a7a7a04, kCounter);
XRAYKIT_CONSTANT(HOLE_BACK, 0x7a7a7a05, kBack);
XRAYKIT_CONSTANT(HOLE_HOOK, 0x7a7a7a06, kHook);
XRAYKIT_CONSTANT(HOLE_SAMPLE_HOOK, 0x7a7a7a07, kSampleHook);
XRAYKIT_CONSTANT(ONE_CALL, 0x1000000000001, kOneCall);

// The templates stand in the order of StubKind, each after a byte with its length.
asm(R"(
.pushsection .rodata

.macro JUMP hole
  .byte 0xe9
  .long \hole
.endm

.macro CALL_AND_GO_BACK hole
  .byte 0xe8
  .long \hole
  JUMP HOLE_BACK
.endm

# Leaves the Thread in rcx. A forked child's is all zeroes, and so fails the comparison.
.macro SAVE_AND_CHECK_TICK
  mov %rax, SAVED_RAX(%rsp)
  mov %rcx, SAVED_RCX(%rsp)
  mov %fs:HOLE_THREAD, %rcx
  test %rcx, %rcx
  jz 8f
  movabs HOLE_TICK, %rax
  cmp THREAD_TICK(%rcx), %rax
  jne 8f
.endm

.macro RESTORE
  mov SAVED_RCX(%rsp), %rcx
  mov SAVED_RAX(%rsp), %rax
.endm

.macro EXIT leave:vararg
  .byte 9f - 1f
1:
  SAVE_AND_CHECK_TICK
  mov THREAD_TOP(%rcx), %rax
  cmp FRAME_SLOT(%rax), %rsp
  jne 8f
  cmpq $0, FRAME_STATE(%rax)
  jne 8f
  movq $0, FRAME_SLOT(%rax)
  subq $FRAME_SIZE, THREAD_TOP(%rcx)
  RESTORE
  \leave
8:
  RESTORE
  JUMP HOLE_HOOK
9:
.endm

.macro CHEAP_ENTRY notes_call
  .byte 9f - 1f
1:
  SAVE_AND_CHECK_TICK
  cmpl $GATE_OPEN, THREAD_GATE(%rcx)
  jne 8f
  cmp THREAD_FLOOR(%rcx), %rsp
  jb 8f
  addq $FRAME_SIZE, THREAD_TOP(%rcx)
  mov THREAD_TOP(%rcx), %rax
  cmp THREAD_LAST(%rcx), %rax
  ja 7f
  cmp FRAME_SLOT-FRAME_SIZE(%rax), %rsp
  jae 7f
  # The function's index and its return address lie side by side, and take one store.
  mov (%rsp), %rcx
  shl $32, %rcx
  or $HOLE_INDEX, %rcx
  mov %rcx, FRAME_FUNCTION(%rax)
  mov %rsp, FRAME_SLOT(%rax)
  .if \notes_call
    mov %fs:HOLE_THREAD, %rcx
    mov THREAD_RECENT(%rcx), %rcx
    mov RECENT_CALLS(%rcx), %eax
    and $RECENT_MASK, %eax
    movl $HOLE_INDEX, RECENT_RING(%rcx, %rax, 4)
    incq RECENT_CALLS(%rcx)
  .endif
  mov %fs:HOLE_THREAD, %rcx
  mov THREAD_COUNTERS(%rcx), %rcx
  movabs $ONE_CALL, %rax
  add %rax, HOLE_COUNTER(%rcx)
  RESTORE
  jc 6f
  JUMP HOLE_BACK
6:
  CALL_AND_GO_BACK HOLE_SAMPLE_HOOK
7:
  subq $FRAME_SIZE, THREAD_TOP(%rcx)
8:
  RESTORE
  CALL_AND_GO_BACK HOLE_HOOK
9:
.endm

xraykit_stub_templates:
  CHEAP_ENTRY 1
  CHEAP_ENTRY 0

  .byte 9f - 1f
1:
  mov %rax, SAVED_RAX(%rsp)
  mov %fs:HOLE_THREAD, %rax
  test %rax, %rax
  jz 8f
  mov THREAD_BARE_COUNTERS(%rax), %rax
  test %rax, %rax
  jz 8f
  incq HOLE_COUNTER(%rax)
  mov SAVED_RAX(%rsp), %rax
  JUMP HOLE_BACK
8:
  mov SAVED_RAX(%rsp), %rax
  CALL_AND_GO_BACK HOLE_HOOK
9:

  EXIT ret
  EXIT JUMP HOLE_BACK

  .byte 5
  JUMP HOLE_BACK

  .byte 9
  endbr64
  JUMP HOLE_BACK

  .byte 1
  ret
.popsection
)");

extern "C" [[gnu::visibility("hidden")]] const uint8_t xraykit_stub_templates[];

template <typename Value>
void put(uint8_t* place, Value value) {
  __builtin_memcpy(place, &value, sizeof value);
}

// Returns how many bytes it has dealt with.
size_t fill_if_hole(uint8_t* place, const Module& module, const Stub& stub) {
  const auto distance_to = [place](auto target) {
    return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(target) -
                                 reinterpret_cast<uintptr_t>(place + 4));
  };
  uint32_t value;
  __builtin_memcpy(&value, place, sizeof value);
  switch (value) {
    case kTick:
      put(place, reinterpret_cast<uintptr_t>(stub.tick_word));
      return sizeof stub.tick_word;
    case kThread:
      value = static_cast<uint32_t>(g_thread_key.offset);
      break;
    case kIndex:
      value = stub.index;
      break;
    case kCounter:
      value = stub.index * sizeof(Counter);
      break;
    case kBack:
      value = distance_to(stub.back);
      break;
    case kHook:
      value = distance_to(stub.hook);
      break;
    case kSampleHook:
      value = distance_to(module.copy->trampolines->stub_sample);
      break;
    default:
      return 1;
  }
  put(place, value);
  return sizeof value;
}

Range room_of(const Module& module) {
  constexpr uintptr_t kMostAtOnce = 4096;
  const Trampolines& hooks = *module.copy->trampolines;
  const auto begin = reinterpret_cast<uintptr_t>(hooks.stubs + module.stub_bytes);
  return {begin, std::min(begin + kMostAtOnce, reinterpret_cast<uintptr_t>(hooks.stubs_end))};
}

}  // namespace

bool program_writes_code(const Module& module, uintptr_t begin, uintptr_t end) {
  for (uintptr_t at = begin / page_size() * page_size(); at < end; at += page_size())
    if (is_writable(at)) return (module.code_protection & PROT_WRITE) == 0;
  return false;
}

WritableCode::WritableCode(uintptr_t begin, uintptr_t end, int protection)
    : page_(begin / page_size() * page_size()),
      length_(end - page_),
      protection_(protection),
      is_writable_(sys(SYS_mprotect, page_, length_, protection | PROT_WRITE) == 0) {}

WritableCode::~WritableCode() {
  if (is_writable_) sys(SYS_mprotect, page_, length_, protection_);
}

StubWriter::StubWriter(Module& module)
    : module_(module), room_(room_of(module)), writable_(room_.begin, room_.end, PROT_READ | PROT_EXEC) {}

uintptr_t StubWriter::write(const Stub& stub) {
  const uint8_t* code = xraykit_stub_templates;
  for (auto kind = static_cast<uint8_t>(stub.kind); kind > 0; --kind) code += 1 + *code;
  const size_t size = *code++;
  uint8_t* const begin = module_.copy->trampolines->stubs + module_.stub_bytes;
  const auto address = reinterpret_cast<uintptr_t>(begin);
  if (!writable_ || address + size > room_.end || g_thread_key.offset == 0 ||
      address - module_.code.begin > INT32_MAX)
    return 0;
  __builtin_memcpy(begin, code, size);
  for (uint8_t* place = begin; place + sizeof(Hole) <= begin + size;)
    place += fill_if_hole(place, module_, stub);
  constexpr uint32_t kAlignment = 32;
  module_.stub_bytes += static_cast<uint32_t>(round_up(size, kAlignment));
  return address;
}

}  // namespace xraykit::runtime

#endif
