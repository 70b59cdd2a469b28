#include "runtime/failure/watched_calls.h"

#include "runtime/core/threads.h"
#include "runtime/failure/endings.h"
#include "runtime/failure/incident.h"
#include "runtime/failure/throw_sites.h"
#include "runtime/recorder/lane.h"

namespace xraykit::runtime {
namespace {

// glibc keeps the thread id of a mutex's holder in the mutex, and that of a shared lock's writer.
const int* holder_word(Import import, uintptr_t lock) {
  if (lock == 0) return nullptr;
  if (import == Import::kLockMutex) return &reinterpret_cast<const pthread_mutex_t*>(lock)->__data.__owner;
  if (import == Import::kLockShared)
    return &reinterpret_cast<const pthread_rwlock_t*>(lock)->__data.__cur_writer;
  return nullptr;
}

// Null if it has not run instrumented code yet.
Thread* thread_awaited_by(const Lane& lane) {
  if (lane.blocking != WaitKind::kJoin) return thread_with_id(static_cast<uint32_t>(lane.holder_tid));
  Thread* thread = first_thread();
  while (thread != nullptr && (thread->handle != lane.awaited || thread->ended || thread->outer != nullptr))
    thread = thread->next;
  return thread;
}

// A lock may have changed hands since a thread began to wait for it. The thread that closes a deadlock comes
// last, so it looks again at each lock along the chain.
void refresh_chain(Thread& waiter) {
  constexpr int kLongestChain = 64;
  Thread* thread = &waiter;
  for (int length = 0; length < kLongestChain && lane_of(*thread).lane->awaited != 0; ++length) {
    thread = thread_awaited_by(*lane_of(*thread).lane);
    if (thread == nullptr || thread == &waiter || thread->sink != waiter.sink ||
        thread->generation != waiter.generation)
      return;
    LaneState& state = lane_of(*thread);
    if (observe(state.lane) == nullptr || state.lane->blocking == WaitKind::kNone) return;
    if (const int* holder = observe(state.awaited_holder);
        holder != nullptr && is_readable(reinterpret_cast<uintptr_t>(holder)))
      state.lane->holder_tid = static_cast<uint32_t>(observe(*holder));
  }
}

void note_wait(Import import, uintptr_t slot, uintptr_t argument) {
  Thread* thread = recorded_thread();
  if (thread == nullptr || thread->is_in_hook()) return;
  // A std::thread holds nothing but the handle.
  if (import == Import::kJoinObject && !StackReader({}).read(argument, argument)) argument = 0;
  LaneState& state = lane_of(*thread);
  const int* holder = state.awaited_holder = holder_word(import, argument);
  Lane& lane = *state.lane;
  lane.blocked_from = *reinterpret_cast<const uint32_t*>(slot);
  lane.awaited = import != Import::kBlocking ? argument : 0;
  lane.holder_tid = holder != nullptr ? static_cast<uint32_t>(observe(*holder)) : 0;
  refresh_chain(*thread);
}

}  // namespace

void learn_from_import(Import import, uintptr_t slot, const uint64_t* arguments) {
  const HiddenFromValgrind hidden;
  if (import >= Import::kBlocking) note_wait(import, slot, arguments[0]);
  if (import == Import::kThrow) note_throw(arguments[0], reinterpret_cast<const void*>(arguments[1]), slot);
  if (import == Import::kExit) note_exit(static_cast<int>(arguments[0]), slot);
  if (import == Import::kFailedCheck) note_failed_check(reinterpret_cast<const char*>(arguments[3]));
  if (import == Import::kRaise) note_sent_signal(process_id(), static_cast<int>(arguments[0]), slot);
  if (import == Import::kKill)
    note_sent_signal(static_cast<uint32_t>(arguments[0]), static_cast<int>(arguments[1]), slot);
}

}  // namespace xraykit::runtime
