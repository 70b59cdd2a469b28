// The hooks that clang's sleds and GCC's -mfentry calls reach.
//
// They run between a caller and its callee, where any register may be live (GCC keeps values even in scratch
// ones across calls that it can see into), so they are assembly. Each handles only the common case, a timed
// call on a known path, and hands anything else, untouched, to on_hook. Hot, short functions are taken off
// these hooks, and get stubs (recorder/stubs_x86_64.cpp).
#if defined(__x86_64__)

#include "runtime/core/layout_x86_64.h"
#include "runtime/link/hooks.h"
#include "runtime/link/services.h"
#include "runtime/recorder/paths.h"

namespace xraykit::runtime {

XRAYKIT_CONSTANT(SERVICE_HOOK, 0, offsetof(Services, hook));
XRAYKIT_CONSTANT(SERVICE_EVENT, 8, offsetof(Services, event));
XRAYKIT_CONSTANT(NODE_CONTEXT, 112, offsetof(Node, context));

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
  .cfi_def_cfa_register %rsp
  .cfi_adjust_cfa_offset -8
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

# A stub's call is followed by its jump back into the traced function, whose target is the key.
.macro FROM_STUB hook
  SAVE_ALL
  mov $\hook, %edi
  lea 16(%rbp), %rsi
  mov 8(%rbp), %rdx
  movslq 1(%rdx), %rcx
  lea 5(%rdx, %rcx), %rdx
  call *SERVICE_HOOK(%rax)
  RESTORE_ALL
  ret
.endm

# GCC's calls are there even when nothing records.
.macro RETURN_IF_IDLE
  endbr64
  cmpq $0, xraykit_copy+COPY_OWNER(%rip)
  jne 1f
  ret
1:
.endm

# Leaves the Thread, with its gate closed, in rax, and its top frame in rcx. Uses rdx.
.macro CLOSE_GATE
  mov %rax, SAVED_RAX(%rsp)
  mov xraykit_copy+COPY_OFFSET(%rip), %rax
  test %rax, %rax
  jz 9f
  mov %fs:(%rax), %rax
  test %rax, %rax
  jz 9f
  cmpq $GATE_OPEN, THREAD_GATE(%rax)
  jne 9f
  mov %rsp, THREAD_GATE(%rax)
  mov %rcx, SAVED_RCX(%rsp)
  mov %rdx, SAVED_RDX(%rsp)
  mov THREAD_TICK_WORD(%rax), %rcx
  mov (%rcx), %rdx
  cmp THREAD_TICK(%rax), %rdx
  jne 8f
  mov THREAD_TOP(%rax), %rcx
.endm

.macro OPEN_GATE
  movq $GATE_OPEN, THREAD_GATE(%rax)
  mov SAVED_RDX(%rsp), %rdx
  mov SAVED_RCX(%rsp), %rcx
.endm

.macro CALL_CLOCK which, slot
  sub $176+8-\slot, %rsp
  .cfi_adjust_cfa_offset 176+8-\slot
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
  add $176+8-\slot, %rsp
  .cfi_adjust_cfa_offset -(176+8-\slot)
.endm

# Each load here costs as much as a nanosecond, as it takes a place in the queue behind a cache miss.
.macro ENTER hook
  CLOSE_GATE
  cmp THREAD_LAST(%rax), %rcx
  je 8f
  testb $FRAME_PLACED, FRAME_STATE(%rcx)
  jz 8f
  mov %rsi, SAVED_RSI(%rsp)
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
  movq $FRAME_PLACED, FRAME_STATE(%rcx)
  mov 8(%rsp), %rsi
  mov %esi, FRAME_RETURN(%rcx)
  lea 8(%rsp), %rsi
  mov %rsi, FRAME_SLOT(%rcx)
  mov %rcx, THREAD_TOP(%rax)
  CALL_CLOCK THREAD_START_CLOCK, 8
  mov SAVED_RSI(%rsp), %rsi
  OPEN_GATE
  mov SAVED_RAX(%rsp), %rax
  ret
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
  # A node whose context is not its key, such as a pathless one, comes this way every time.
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
  mov SAVED_RSI(%rsp), %rsi
8:
  OPEN_GATE
9:
  mov SAVED_RAX(%rsp), %rax
  SLOW_PATH \hook, 8, %rdi
.endm

.macro LEAVE hook, slot, was_called=0
  CLOSE_GATE
  lea \slot(%rsp), %rdx
  cmp FRAME_SLOT(%rcx), %rdx
  jne 8f
  cmpq $0, FRAME_STATE(%rcx)
  jne 4f
3:
  movq $0, FRAME_SLOT(%rcx)
  movq $0, FRAME_STATE(%rcx)
  sub $FRAME_SIZE, %rcx
  mov %rcx, THREAD_TOP(%rax)
  OPEN_GATE
  mov SAVED_RAX(%rsp), %rax
  ret
4:
  testl $FRAME_NOT_PLAIN, FRAME_STATE(%rcx)
  jnz 8f
  mov %rsi, SAVED_RSI(%rsp)
  CALL_CLOCK THREAD_STOP_CLOCK, \slot
  mov SAVED_RSI(%rsp), %rsi
  mov THREAD_TOP(%rax), %rcx
  jmp 3b
8:
  OPEN_GATE
9:
  mov SAVED_RAX(%rsp), %rax
  SLOW_PATH \hook, \slot, $\was_called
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

FUNCTION xraykit_sled_exit_with_id
  LEAVE SLED_EXIT, 8, 1
END xraykit_sled_exit_with_id

FUNCTION xraykit_sled_tail_exit
  LEAVE SLED_TAIL_EXIT, 8
END xraykit_sled_tail_exit

# The fast path would drop the argument.
FUNCTION xraykit_sled_entry_with_argument
  SLOW_PATH SLED_ENTRY_WITH_ARGUMENT, 8, %rdi
END xraykit_sled_entry_with_argument

FUNCTION __fentry__
  RETURN_IF_IDLE
  ENTER FENTRY
END __fentry__

# GCC's unwind rules still look for saved registers where this call has put its return address. So an unwinder
# is told that the traced function has returned already.
FUNCTION __return__
  .cfi_adjust_cfa_offset 8
  RETURN_IF_IDLE
  LEAVE RETURN, 8
END __return__

FUNCTION xraykit_stub_entry
  FROM_STUB SLED_ENTRY
END xraykit_stub_entry

FUNCTION xraykit_stub_fentry
  FROM_STUB FENTRY
END xraykit_stub_fentry

FUNCTION xraykit_stub_sample
  FROM_STUB SAMPLE
END xraykit_stub_sample

FUNCTION xraykit_stub_return
  LEAVE RETURN, 0
END xraykit_stub_return

FUNCTION __xray_CustomEvent
  EVENT 0, %rdi, %rdi, %rsi
END __xray_CustomEvent

FUNCTION __xray_TypedEvent
  EVENT 1, %rdi, %rsi, %rdx
END __xray_TypedEvent

.popsection

# Room for stubs, in whole pages of its own. A stub never moves the stack pointer, so one rule unwinds them all.
.pushsection .bss.xraykit_stubs, "aw", @nobits
.globl xraykit_stubs, xraykit_stubs_end
.hidden xraykit_stubs, xraykit_stubs_end
.p2align 12
xraykit_stubs:
  .cfi_startproc
  .skip 2 << 20
  .cfi_endproc
xraykit_stubs_end:
.popsection
)");

#pragma GCC visibility push(hidden)
extern "C" {
void xraykit_sled_entry(), xraykit_sled_entry_with_argument(), xraykit_sled_tail_exit();
void xraykit_sled_exit(), xraykit_sled_exit_with_id();
void __fentry__(), __return__();
void xraykit_stub_entry(), xraykit_stub_fentry(), xraykit_stub_return(), xraykit_stub_sample();
extern uint8_t xraykit_stubs[], xraykit_stubs_end[];
}
#pragma GCC visibility pop

const Trampolines kTrampolines = {.entry = xraykit_sled_entry,
                                  .entry_with_argument = xraykit_sled_entry_with_argument,
                                  .exit = xraykit_sled_exit,
                                  .exit_with_id = xraykit_sled_exit_with_id,
                                  .tail_exit = xraykit_sled_tail_exit,
                                  .fentry = __fentry__,
                                  .freturn = __return__,
                                  .stub_entry = xraykit_stub_entry,
                                  .stub_fentry = xraykit_stub_fentry,
                                  .stub_return = xraykit_stub_return,
                                  .stub_sample = xraykit_stub_sample,
                                  .stubs = xraykit_stubs,
                                  .stubs_end = xraykit_stubs_end};

}  // namespace xraykit::runtime

#endif
