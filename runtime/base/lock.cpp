#include "runtime/base/lock.h"

#include <linux/futex.h>

#include <csignal>

#include "runtime/base/memory.h"

namespace xraykit::runtime {
namespace {

struct Lock {
  enum : uint32_t { kFree, kHeld, kContended } state;
  uintptr_t holder;
};

Lock* g_lock;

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
  are_held_ = sys(SYS_rt_sigprocmask, SIG_BLOCK, &blocked, &previous_, sizeof blocked) == 0;
}

SignalsHeld::~SignalsHeld() {
  if (are_held_) sys(SYS_rt_sigprocmask, SIG_SETMASK, &previous_, nullptr, sizeof previous_);
}

bool Locked::create() {
  g_lock = static_cast<Lock*>(map_wiped_on_fork(sizeof(Lock)));
  return g_lock != nullptr;
}

void Locked::reset() { *g_lock = {}; }

// Waiters sleep until they are woken. Hundreds of them that polled would keep the holder off the processor.
Locked::Locked() : outermost_(observe(g_lock->holder) != thread_pointer()) {
  if (!outermost_) return;
  auto free = Lock::kFree;
  if (!__atomic_compare_exchange_n(&g_lock->state, &free, Lock::kHeld, false, __ATOMIC_ACQUIRE,
                                   __ATOMIC_RELAXED))
    while (__atomic_exchange_n(&g_lock->state, Lock::kContended, __ATOMIC_ACQUIRE) != Lock::kFree)
      sys(SYS_futex, &g_lock->state, FUTEX_WAIT_PRIVATE, Lock::kContended, nullptr);
  publish(g_lock->holder, thread_pointer());
}

Locked::~Locked() {
  if (!outermost_) return;
  publish(g_lock->holder, uintptr_t{0});
  if (__atomic_exchange_n(&g_lock->state, Lock::kFree, __ATOMIC_RELEASE) == Lock::kContended)
    sys(SYS_futex, &g_lock->state, FUTEX_WAKE_PRIVATE, 1);
}

}  // namespace xraykit::runtime
