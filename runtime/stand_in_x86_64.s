/* Assembled into each object that GCC instruments. The object can then be linked in any way, by a custom command
   or with -nostdlib: where the runtime is not linked, these weak hooks do nothing. */
.pushsection .text.xraykit_stand_in, "axG", %progbits, xraykit_stand_in, comdat
.balign 4
.irp hook, __fentry__, __return__
  .weak \hook
  .hidden \hook
  .type \hook, %function
\hook:
.endr
  .byte 0xf3, 0x0f, 0x1e, 0xfa, 0xc3 /* endbr64; ret */
.popsection
