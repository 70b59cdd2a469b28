#include "runtime/recorder/probes.h"

#include "runtime/base/system.h"

#if defined(__x86_64__)

// As an unoptimised build has them. `entry` and `exit` are its hooks.
asm(R"(
.pushsection .text

.macro NO_HOOK
.endm
.macro SLED_ENTRY
  test $0x10000, %eax
  call xraykit_sled_entry
.endm
.macro SLED_EXIT
  mov $0, %r11d
  jmp xraykit_sled_exit
.endm
.macro FENTRY
  call __fentry__
.endm
.macro RETURN_HOOK
  call __return__
.endm

.macro PROBE name, entry, exit, first, second
  .globl \name
  .hidden \name
  .p2align 4
\name:
  .cfi_startproc
  \entry
  push %rbp
  .cfi_adjust_cfa_offset 8
  mov %rsp, %rbp
  .ifnb \first
    dec %edi
    jz 1f
    push %rdi
    push %rdi
    .cfi_adjust_cfa_offset 16
    call \first
    mov (%rsp), %edi
    call \second
    add $16, %rsp
    .cfi_adjust_cfa_offset -16
1:
  .else
    lea 1(%rdi), %rax
  .endif
  pop %rbp
  .cfi_adjust_cfa_offset -8
  \exit
  ret
  .cfi_endproc
.endm

# Hooks cost more where the processor would otherwise pass values through memory for nothing, as here.
.macro LOOP name, callee
  .globl \name
  .hidden \name
  .p2align 6
\name:
  .cfi_startproc
  push %rbp
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %rbp, 0
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  push %rdi
  push %rdi
1:
  mov -16(%rbp), %rdi
  call \callee
  mov %rax, -16(%rbp)
  mov -8(%rbp), %eax
  sub $1, %eax
  mov %eax, -8(%rbp)
  cmpl $0, -8(%rbp)
  jne 1b
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
.endm

.macro PROBES kind, entry, exit
  LOOP xraykit_probe_\kind, xraykit_probe_leaf_\kind
  PROBE xraykit_probe_leaf_\kind, \entry, \exit
  PROBE xraykit_probe_tree_\kind, \entry, \exit, xraykit_probe_tree_\kind, xraykit_probe_twig_\kind
  PROBE xraykit_probe_twig_\kind, \entry, \exit, xraykit_probe_twig_\kind, xraykit_probe_tree_\kind
.endm

PROBES plain, NO_HOOK, NO_HOOK
PROBES with_sleds, SLED_ENTRY, SLED_EXIT
PROBES with_hooks, FENTRY, RETURN_HOOK

.popsection
)");

#else

extern "C" {
[[gnu::visibility("hidden")]] void __cyg_profile_func_enter(void* function, void* call_site);
[[gnu::visibility("hidden")]] void __cyg_profile_func_exit(void* function, void* call_site);
}

namespace {

template <bool kHooks, bool kTwig>
[[gnu::noinline]] void tree(unsigned depth) {
  void* const self = reinterpret_cast<void*>(tree<kHooks, kTwig>);
  if (kHooks) __cyg_profile_func_enter(self, __builtin_frame_address(0));
  if (depth > 1) {
    tree<kHooks, kTwig>(depth - 1);
    tree<kHooks, !kTwig>(depth - 1);
  }
  if (kHooks) __cyg_profile_func_exit(self, nullptr);
  xraykit::runtime::compiler_barrier();
}

}  // namespace

extern "C" {
void xraykit_probe_plain(unsigned calls) {
  while (calls-- > 0) tree<false, true>(1);
}
void xraykit_probe_with_hooks(unsigned calls) {
  while (calls-- > 0) tree<true, true>(1);
}
void xraykit_probe_tree_plain(unsigned depth) { tree<false, false>(depth); }
void xraykit_probe_tree_with_hooks(unsigned depth) { tree<true, false>(depth); }
[[gnu::alias("xraykit_probe_with_hooks")]] void xraykit_probe_with_sleds(unsigned calls);
[[gnu::alias("xraykit_probe_tree_with_hooks")]] void xraykit_probe_tree_with_sleds(unsigned depth);
}

#endif
