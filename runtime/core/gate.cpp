#include "runtime/core/gate.h"

#include "runtime/core/call_stack.h"
#include "runtime/core/fork.h"
#include "runtime/core/spare_stack.h"

namespace xraykit::runtime {
namespace {

constexpr uint32_t kMostInterruptions = 8;  // Handlers within handlers. Deeper ones are only counted.

// A handler runs below the hook that it interrupted, by at least the kernel's signal frame, or on the
// signal stack. Anywhere else, it has jumped out and that hook will never finish.
bool hook_was_abandoned(Thread& thread, uintptr_t position) {
  constexpr uintptr_t kSmallestSignalFrame = 512;
  const uintptr_t hook = thread.gate != Thread::kGateOpen ? thread.gate : thread.last_whole_frame()->slot;
  if (thread.owns(position) == thread.owns(hook) ? position + kSmallestSignalFrame < hook : thread.owns(hook))
    return false;
  return !is_on_signal_stack(thread) || thread.signal_stack.holds(hook);
}

void join_sink(Thread& thread) {
  const Locked locked;
  if (thread.generation != g_process.generation) {
    thread.paths.clear();
    __builtin_memset(thread.sink_state, 0, sizeof thread.sink_state);
    thread.frames = thread.top = thread.last = nullptr;
    thread.counters = nullptr;
  }
  thread.parked.clear();
  thread.generation = g_process.generation;
  thread.sink = g_process.sink;
  if (thread.sink == nullptr) return;
  if (!thread.sink->attach(thread) || !start_stack(thread)) {
    thread.sink = nullptr;
    return;
  }
  refresh_own_name(thread);
  thread.sink->catch_up(thread);
  if (thread.outer == nullptr) inherit_stack(thread);
}

void follow_process(Thread& thread, uint32_t epoch) {
  const SignalsHeld held;
  thread.epoch = epoch;
  if (g_process.exec_announced && thread.handle == g_process.exec_caller && process_id() == g_process.pid)
    note_ending(formats::recording::Ending::kNone);
  if (thread.sink == nullptr || thread.generation != g_process.generation) join_sink(thread);
  fit_spare_stack(thread);
  thread.paused = g_process.paused;
  thread.tick_word = g_ticks.word;
  thread.may_go_fast =
      thread.sink != nullptr && thread.sink->catch_up(thread) && !thread.paused && !g_under_valgrind;
  __atomic_store_n(&thread.bare_counters, thread.may_go_fast ? thread.counters : nullptr, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&g_process.epoch, __ATOMIC_SEQ_CST) != epoch) thread.bare_counters = nullptr;
}

}  // namespace

void catch_up(Thread& thread) {
  const uint32_t epoch = __atomic_load_n(&g_process.epoch, __ATOMIC_SEQ_CST);
  if (thread.epoch != epoch) follow_process(thread, epoch);
  if (thread.seen_tick != *thread.tick_word && thread.sink != nullptr) thread.sink->tick(thread);
  // Read afresh: a tick that came meanwhile found the tracer at work, not the program.
  thread.seen_tick = *thread.tick_word;
  // Either this store follows a concurrent announcement's and the load sees the new epoch, or that one wins.
  __atomic_store_n(&thread.fast_tick, thread.may_go_fast ? thread.seen_tick : Thread::kNoFastPath,
                   __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&g_process.epoch, __ATOMIC_SEQ_CST) != epoch) thread.fast_tick = Thread::kNoFastPath;
}

void abandon_inner_threads(Thread& thread) {
  for (Thread* inner = thread.inner; inner != nullptr; inner = inner->inner) {
    if (inner->sink != nullptr && inner->generation == g_process.generation) {
      repair_top(*inner);
      unwind_to(*inner, inner->frames);
    }
    inner->gate = Thread::kGateOpen;
  }
  if (thread.sink != nullptr && thread.generation == g_process.generation) repair_top(thread);
}

Thread* Gate::close_slowly(uintptr_t position) {
  Thread* thread = current_thread();
  if (thread == nullptr || thread->gate == 0) thread = find_or_add_thread();
  while (thread != nullptr && thread->is_in_hook()) {
    if (hook_was_abandoned(*thread, position)) {
      const SignalsHeld held;
      abandon_inner_threads(*thread);
      break;
    }
    if (thread->inner == nullptr && thread->interruptions < kMostInterruptions) {
      const SignalsHeld held;
      thread->inner = add_shadow_thread(*thread);
      if (thread->inner == nullptr) return nullptr;
      thread->inner->outer = thread;
      thread->inner->interruptions = thread->interruptions + 1;
    }
    thread = thread->inner;
  }
  if (thread == nullptr) return nullptr;
  thread->gate = position;
  compiler_barrier();
  if (thread->outer != nullptr) {
    if (thread->epoch != observe(g_process.epoch)) catch_up(*thread);
    if (thread->sink != nullptr && thread->depth() == 0) thread->sink->interrupting(*thread);
  }
  return thread;
}

}  // namespace xraykit::runtime
