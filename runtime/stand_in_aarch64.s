/* Assembled into each object that GCC instruments. The object can then be linked in any way, by a custom command
   or with -nostdlib: where the runtime is not linked, these weak hooks do nothing. */
.pushsection .text.xraykit_stand_in, "axG", %progbits, xraykit_stand_in, comdat
.balign 4
.irp hook, __cyg_profile_func_enter, __cyg_profile_func_exit
  .weak \hook
  .hidden \hook
  .type \hook, %function
\hook:
.endr
  .long 0xd503245f, 0xd65f03c0 /* bti c; ret */
.popsection
