// The way into a thread's state: closes its gate against signal handlers, and brings it up to date.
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
