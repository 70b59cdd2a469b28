// The one way into a thread's state.
//
// The problem: a signal can arrive half way through a hook, and its handler may be instrumented too. Its
// hooks would find the thread's frames half written. A lock would deadlock, and blocking signals takes a
// system call.
//
// So a hook closes the thread's gate, by storing its own stack pointer in Thread::gate. A hook that finds the
// gate closed must be in a signal handler, and works on a second Thread, the inner one:
//
//   parse's entry hook     closes the thread's gate
//     on_alarm's hooks     find it closed, and use thread->inner
//   parse's entry hook     goes on undisturbed, and opens the gate
//
// A handler may also longjmp away, so that the gate stays closed for good. The stored stack pointer shows
// that: a later hook which runs above it cannot be inside the one that closed the gate.
//
// Passing the gate is also when a thread catches up with ticks, and with changes to the whole process.
#pragma once

#include "runtime/core/process.h"
#include "runtime/core/threads.h"

namespace xraykit::runtime {

// Follows the process's changes and the ticks. The gate must be closed.
void catch_up(Thread& thread);
// Drops what signal handlers left open when they jumped out of a hook.
void abandon_inner_threads(Thread& thread);

class Gate {
 public:
  // `position` is where on its stack the caller is.
  [[gnu::always_inline]] explicit Gate(uintptr_t position) : thread_(current_thread()) {
    if (__builtin_expect(thread_ != nullptr && !thread_->is_in_hook(), 1)) {
      thread_->gate = position;
      compiler_barrier();
    } else if ((thread_ = close_slowly(position)) == nullptr) {
      return;
    }
    if (__builtin_expect(thread_->epoch != observe(g_process.epoch) || thread_->seen_tick != *g_ticks.word,
                         0))
      catch_up(*thread_);
  }

  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  [[gnu::always_inline]] ~Gate() {
    compiler_barrier();
    if (thread_ != nullptr) thread_->gate = Thread::kGateOpen;
  }

  // Null if no sink takes this thread's events.
  Thread* thread() const { return thread_ != nullptr && thread_->sink != nullptr ? thread_ : nullptr; }

 private:
  static Thread* close_slowly(uintptr_t position);

  [[no_unique_address]] HiddenFromValgrind hidden_;
  Thread* thread_;
};

}  // namespace xraykit::runtime
