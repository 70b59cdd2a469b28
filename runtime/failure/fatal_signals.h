// Sees the signals that kill a program, without the program being able to tell.
//
// The kernel always has our handler for those signals. It records the signal, and then does what the program
// asked for: it jumps to the program's handler, or sends the signal again with the default action. libc's
// sigaction and sigaltstack are replaced, so that the program sets and reads back only its own choices.
//
// Each different choice has a handler of its own, which is how the kernel remembers it for us. So setting one
// is a single system call, as it is in libc, and a vfork child cannot disturb its parent's.
#pragma once

namespace xraykit::runtime {

// `gives_stacks` is for spare_stack.h.
void watch_fatal_signals(bool gives_stacks);

}  // namespace xraykit::runtime
