// The hooks that clang's sleds and GCC's -mfentry calls reach.
//
// They run between a caller and its callee, where any register may be live (GCC keeps values even in scratch
// ones across calls that it can see into), so they are assembly. Each handles only the common case, a call
// on a known path, and hands anything else, untouched, to on_hook.
#if defined(__x86_64__)

#include "runtime/core/thread.h"
#include "runtime/link/hooks.h"
#include "runtime/link/services.h"
#include "runtime/recorder/paths.h"

namespace xraykit::runtime {

using Paths = decltype(Thread::paths);

#define XRAYKIT_CONSTANT(name, value, expression) \
  static_assert((expression) == (value));         \
  asm(".set " #name ", " #value)

XRAYKIT_CONSTANT(COPY_OFFSET, 0, offsetof(Copy, thread_offset));
XRAYKIT_CONSTANT(COPY_OWNER, 8, offsetof(Copy, owner));
XRAYKIT_CONSTANT(SERVICE_HOOK, 0, offsetof(Services, hook));
XRAYKIT_CONSTANT(SERVICE_EVENT, 8, offsetof(Services, event));
XRAYKIT_CONSTANT(GATE_OPEN, 1, Thread::kGateOpen);
XRAYKIT_CONSTANT(THREAD_GATE, 0, offsetof(Thread, gate));
XRAYKIT_CONSTANT(THREAD_TOP, 8, offsetof(Thread, top));
XRAYKIT_CONSTANT(THREAD_CLOCK, 16, offsetof(Thread, coarse_clock));
XRAYKIT_CONSTANT(THREAD_TICK, 24, offsetof(Thread, fast_tick));
XRAYKIT_CONSTANT(THREAD_FLOOR, 32, offsetof(Thread, floor));
XRAYKIT_CONSTANT(THREAD_LAST, 40, offsetof(Thread, last));
XRAYKIT_CONSTANT(THREAD_NODES, 48, offsetof(Thread, node_base));
XRAYKIT_CONSTANT(THREAD_ENTRIES, 56, offsetof(Thread, paths) + offsetof(Paths, entries));
XRAYKIT_CONSTANT(THREAD_MASK, 64, offsetof(Thread, paths) + offsetof(Paths, mask));
XRAYKIT_CONSTANT(THREAD_START_CLOCK, 80, offsetof(Thread, start_clock));
XRAYKIT_CONSTANT(THREAD_STOP_CLOCK, 88, offsetof(Thread, stop_clock));
XRAYKIT_CONSTANT(MIX_FACTOR, 0x9e3779b97f4a7c15, kMixFactor);
XRAYKIT_CONSTANT(ENTRY_SHIFT, 4, __builtin_ctz(sizeof(Paths::Entry)));
XRAYKIT_CONSTANT(ENTRY_KEY, 0, offsetof(Paths::Entry, key));
XRAYKIT_CONSTANT(ENTRY_NODE, 8, offsetof(Paths::Entry, value.node));
XRAYKIT_CONSTANT(ENTRY_DISTANCE, 12, offsetof(Paths::Entry, value.distance));
XRAYKIT_CONSTANT(FRAME_SIZE, 40, sizeof(Frame));
XRAYKIT_CONSTANT(FRAME_SLOT, 0, offsetof(Frame, slot));
XRAYKIT_CONSTANT(FRAME_RETURN, 8, offsetof(Frame, return_address));
XRAYKIT_CONSTANT(FRAME_NODE, 16, offsetof(Frame, node));
XRAYKIT_CONSTANT(FRAME_CONTEXT, 24, offsetof(Frame, context));
XRAYKIT_CONSTANT(FRAME_STATE, 32, offsetof(Frame, state));
XRAYKIT_CONSTANT(FRAME_NOT_PLAIN, 0x340, Frame::kNamedSpan | Frame::kFirstOnStack | Frame::kWatched);
XRAYKIT_CONSTANT(NODE_CALLS, 0, offsetof(Node, calls));
XRAYKIT_CONSTANT(NODE_CONTEXT, 8, offsetof(Node, context));
XRAYKIT_CONSTANT(ONE_CALL, 256, Node::kOneCall);
XRAYKIT_CONSTANT(SLED_ENTRY, 0, static_cast<int>(Hook::kSledEntry));
XRAYKIT_CONSTANT(SLED_ENTRY_WITH_ARGUMENT, 1, static_cast<int>(Hook::kSledEntryWithArgument));
XRAYKIT_CONSTANT(FENTRY, 2, static_cast<int>(Hook::kFentry));
XRAYKIT_CONSTANT(SLED_EXIT, 6, static_cast<int>(Hook::kSledExit));
XRAYKIT_CONSTANT(SLED_TAIL_EXIT, 7, static_cast<int>(Hook::kSledTailExit));
XRAYKIT_CONSTANT(RETURN, 8, static_cast<int>(Hook::kReturn));

// In these macros, `slot` is how far above the stack pointer the traced function's return address lies: 8
// after a call from that function, 0 after a jump. Scratch registers are saved in the red zone.
asm(R"(
.pushsection .text

.macro FUNCTION name
  .globl \name
  .hidden \name
  .type \name, @function
  .p2align 6
\name:
  .cfi_startproc
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

# Runs the instructions given between the two with every integer register saved and the stack aligned.
# The runtime itself uses no other registers.
.macro SAVE_ALL
  push %rbp
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %rbp, 0
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    push %\register
  .endr
  and $-16, %rsp
  mov xraykit_copy+COPY_OWNER(%rip), %rax
.endm

.macro RESTORE_ALL
  lea -72(%rbp), %rsp
  .irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    pop %\register
  .endr
  pop %rbp
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
.endm

.macro SLOW_PATH hook, slot, value
  SAVE_ALL
  mov \value, %rcx
  mov $\hook, %edi
  lea 8+\slot(%rbp), %rsi
  mov 8(%rbp), %rdx
  call *SERVICE_HOOK(%rax)
  RESTORE_ALL
  ret
.endm

# GCC's calls are there even when nothing records.
.macro RETURN_IF_IDLE
  cmpq $0, xraykit_copy+COPY_OWNER(%rip)
  jne 1f
  ret
1:
.endm

# Leaves the Thread, with its gate closed, in rax, and its top frame in rcx. Uses rdx.
.macro CLOSE_GATE
  mov %rax, -8(%rsp)
  mov xraykit_copy+COPY_OFFSET(%rip), %rax
  test %rax, %rax
  jz 9f
  mov %fs:(%rax), %rax
  test %rax, %rax
  jz 9f
  cmpq $GATE_OPEN, THREAD_GATE(%rax)
  jne 9f
  mov %rsp, THREAD_GATE(%rax)
  mov %rcx, -16(%rsp)
  mov %rdx, -24(%rsp)
  mov THREAD_CLOCK(%rax), %rcx
  mov (%rcx), %rdx
  add 8(%rcx), %rdx
  cmp THREAD_TICK(%rax), %rdx
  jne 8f
  mov THREAD_TOP(%rax), %rcx
.endm

.macro OPEN_GATE
  movq $GATE_OPEN, THREAD_GATE(%rax)
  mov -24(%rsp), %rdx
  mov -16(%rsp), %rcx
.endm

.macro CALL_CLOCK which, slot
  sub $80+8-\slot, %rsp
  .cfi_adjust_cfa_offset 80+8-\slot
  mov %rdi, 40(%rsp)
  mov %rax, 32(%rsp)
  mov %r8, 24(%rsp)
  mov %r9, 16(%rsp)
  mov %r10, 8(%rsp)
  mov %r11, (%rsp)
  mov %rax, %rdi
  call *\which(%rax)
  mov (%rsp), %r11
  mov 8(%rsp), %r10
  mov 16(%rsp), %r9
  mov 24(%rsp), %r8
  mov 32(%rsp), %rax
  mov 40(%rsp), %rdi
  add $80+8-\slot, %rsp
  .cfi_adjust_cfa_offset -(80+8-\slot)
.endm

# Each load here costs as much as a nanosecond, as it takes a place in the queue behind a cache miss.
.macro ENTER hook
  CLOSE_GATE
  cmp THREAD_LAST(%rax), %rcx
  je 8f
  mov %rsi, -32(%rsp)
  # find_path, with our own return address as the key.
  mov (%rsp), %rsi
  xor FRAME_CONTEXT(%rcx), %rsi
  movabs $MIX_FACTOR, %rdx
  imul %rdx, %rsi
  rol $32, %rsi
  mov %rsi, %rdx
1:
  and THREAD_MASK(%rax), %rdx
  shl $ENTRY_SHIFT, %rdx
  add THREAD_ENTRIES(%rax), %rdx
  cmp ENTRY_KEY(%rdx), %rsi
  jne 6f
  mov %rsi, FRAME_SIZE+FRAME_CONTEXT(%rcx)
  mov FRAME_SLOT(%rcx), %esi
  sub %esp, %esi
  cmp ENTRY_DISTANCE(%rdx), %esi
  jne 5f
2:
  # Push the frame.
  add $FRAME_SIZE, %rcx
  mov ENTRY_NODE(%rdx), %edx
  mov %edx, FRAME_NODE(%rcx)
  mov 8(%rsp), %rsi
  mov %esi, FRAME_RETURN(%rcx)
  lea 8(%rsp), %rsi
  mov %rsi, FRAME_SLOT(%rcx)
  mov %rcx, THREAD_TOP(%rax)
  # Count the call, and time it if there are no more to skip.
  add THREAD_NODES(%rax), %rdx
  mov NODE_CALLS(%rdx), %rsi
  test %sil, %sil
  jz 4f
  add $ONE_CALL-1, %rsi
  mov %rsi, NODE_CALLS(%rdx)
3:
  mov -32(%rsp), %rsi
  OPEN_GATE
  mov -8(%rsp), %rax
  ret
4:
  addq $ONE_CALL, NODE_CALLS(%rdx)
  CALL_CLOCK THREAD_START_CLOCK, 8
  jmp 3b
5:
  # At a new distance, do as is_plainly_nested does.
  lea 8(%rsp), %rsi
  cmp THREAD_FLOOR(%rax), %rsi
  jb 7f
  cmp FRAME_SLOT(%rcx), %rsi
  jae 7f
  mov FRAME_SLOT(%rcx), %rsi
  mov (%rsi), %esi
  cmp FRAME_RETURN(%rcx), %esi
  jne 7f
  # A node whose context is not its key, such as a folded one, comes this way every time.
  mov ENTRY_NODE(%rdx), %esi
  add THREAD_NODES(%rax), %rsi
  mov NODE_CONTEXT(%rsi), %rsi
  mov %rsi, FRAME_SIZE+FRAME_CONTEXT(%rcx)
  cmp ENTRY_KEY(%rdx), %rsi
  jne 2b
  mov FRAME_SLOT(%rcx), %esi
  sub %esp, %esi
  mov %esi, ENTRY_DISTANCE(%rdx)
  jmp 2b
6:
  cmpq $0, ENTRY_KEY(%rdx)
  je 7f
  sub THREAD_ENTRIES(%rax), %rdx
  shr $ENTRY_SHIFT, %rdx
  inc %rdx
  jmp 1b
7:
  mov -32(%rsp), %rsi
8:
  OPEN_GATE
9:
  mov -8(%rsp), %rax
  SLOW_PATH \hook, 8, %rdi
.endm

.macro LEAVE hook, slot
  CLOSE_GATE
  lea \slot(%rsp), %rdx
  cmp FRAME_SLOT(%rcx), %rdx
  jne 8f
  cmpq $0, FRAME_STATE(%rcx)
  jne 4f
3:
  movq $0, FRAME_SLOT(%rcx)
  sub $FRAME_SIZE, %rcx
  mov %rcx, THREAD_TOP(%rax)
  OPEN_GATE
  mov -8(%rsp), %rax
  ret
4:
  testl $FRAME_NOT_PLAIN, FRAME_STATE(%rcx)
  jnz 8f
  mov %rsi, -32(%rsp)
  CALL_CLOCK THREAD_STOP_CLOCK, \slot
  mov -32(%rsp), %rsi
  mov THREAD_TOP(%rax), %rcx
  movq $0, FRAME_STATE(%rcx)
  jmp 3b
8:
  OPEN_GATE
9:
  mov -8(%rsp), %rax
  SLOW_PATH \hook, \slot, %r11
.endm

# An event sled may sit anywhere in a function, so the flags are kept too.
.macro EVENT typed, type, data, size
  pushfq
  .cfi_adjust_cfa_offset 8
  call 1f
  popfq
  .cfi_adjust_cfa_offset -8
  ret
1:
  SAVE_ALL
  mov \size, %r8
  mov \data, %rcx
  mov \type, %rdx
  mov %rbp, %rsi
  mov $\typed, %edi
  call *SERVICE_EVENT(%rax)
  RESTORE_ALL
  ret
.endm

FUNCTION xraykit_sled_entry
  ENTER SLED_ENTRY
END xraykit_sled_entry

FUNCTION xraykit_sled_exit
  LEAVE SLED_EXIT, 0
END xraykit_sled_exit

FUNCTION xraykit_sled_tail_exit
  LEAVE SLED_TAIL_EXIT, 8
END xraykit_sled_tail_exit

FUNCTION xraykit_sled_entry_with_argument
  ENTER SLED_ENTRY_WITH_ARGUMENT
END xraykit_sled_entry_with_argument

FUNCTION __fentry__
  RETURN_IF_IDLE
  ENTER FENTRY
END __fentry__

FUNCTION __return__
  RETURN_IF_IDLE
  LEAVE RETURN, 8
END __return__

FUNCTION __xray_CustomEvent
  EVENT 0, %rdi, %rdi, %rsi
END __xray_CustomEvent

FUNCTION __xray_TypedEvent
  EVENT 1, %rdi, %rsi, %rdx
END __xray_TypedEvent

.popsection
)");

extern "C" {
[[gnu::visibility("hidden")]] void xraykit_sled_entry();
[[gnu::visibility("hidden")]] void xraykit_sled_entry_with_argument();
[[gnu::visibility("hidden")]] void xraykit_sled_exit();
[[gnu::visibility("hidden")]] void xraykit_sled_tail_exit();
}

const Trampolines kTrampolines = {xraykit_sled_entry, xraykit_sled_entry_with_argument, xraykit_sled_exit,
                                  xraykit_sled_tail_exit};

}  // namespace xraykit::runtime

#endif
