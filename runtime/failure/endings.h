// Records the ways in which a process can end: a signal that it takes or sends, or an exit.
#pragma once

#include <ucontext.h>

#include <csignal>
#include <cstdint>

namespace xraykit::runtime {

// From a handler, on whatever stack that has.
void note_signal(const siginfo_t& info, const ucontext_t& context, bool is_fatal);

// libstdc++ prints the condition and aborts, and unlike `assert` leaves no text with libc. It may be null.
void note_failed_check(const char* condition);

void note_sent_signal(uint32_t pid, int signal, uintptr_t slot);
void note_exit(int code, uintptr_t slot);

}  // namespace xraykit::runtime
