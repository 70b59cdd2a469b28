#include "runtime/base/lock.h"

#include <csignal>

#include "runtime/base/memory.h"

namespace xraykit::runtime {
namespace {

uintptr_t* g_holder;

constexpr uint64_t bit(int signal) { return uint64_t{1} << (signal - 1); }

// If the stack is about to overflow, lets it happen before anything is held.
[[gnu::noinline]] void probe_stack() {
  volatile char room[768];
  room[0] = 0;
  static_cast<void>(room[0]);
}

}  // namespace

SignalsHeld::SignalsHeld() {
  // A fault with its signal blocked would kill the program past its own handler.
  const uint64_t blocked =
      ~(bit(SIGSEGV) | bit(SIGBUS) | bit(SIGILL) | bit(SIGFPE) | bit(SIGTRAP) | bit(SIGSYS));
  probe_stack();
  sys(SYS_rt_sigprocmask, SIG_BLOCK, &blocked, &previous_, sizeof blocked);
}

SignalsHeld::~SignalsHeld() { sys(SYS_rt_sigprocmask, SIG_SETMASK, &previous_, nullptr, sizeof previous_); }

bool Locked::create() {
  g_holder = static_cast<uintptr_t*>(map_wiped_on_fork(sizeof *g_holder));
  return g_holder != nullptr;
}

void Locked::reset() { *g_holder = 0; }

Locked::Locked() : outermost_(observe(*g_holder) != thread_pointer()) {
  if (!outermost_) return;
  for (uintptr_t free = 0; !__atomic_compare_exchange_n(g_holder, &free, thread_pointer(), false,
                                                        __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
       free = 0)
    sleep_microseconds(1);  // Unlike yielding, this lets a holder of lower priority run.
}

Locked::~Locked() {
  if (outermost_) publish(*g_holder, uintptr_t{0});
}

}  // namespace xraykit::runtime
