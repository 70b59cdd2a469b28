// Finds, makes and recycles each thread's state.
//
// The pointer to it is the value of a pthread key, which hooks read at its fixed offset from the thread
// pointer. A thread_local would either cost a call or force a library's own TLS into the scarce static
// block, where dlopen may refuse it.
#pragma once

#include <string_view>

#include "runtime/base/libc.h"
#include "runtime/core/thread.h"

namespace xraykit::runtime {

struct ThreadKey {
  pthread_key_t key;
  intptr_t offset;  // Zero if the value is at no fixed offset.
};

extern ThreadKey g_thread_key;

bool start_threads();
bool threads_were_wiped();
void wipe_threads();
void restart_threads();

inline Thread* current_thread() {
  if (__builtin_expect(g_thread_key.offset == 0, 0))
    return static_cast<Thread*>(g_libc.get_specific(g_thread_key.key));
  return *reinterpret_cast<Thread* volatile*>(thread_pointer() + static_cast<uintptr_t>(g_thread_key.offset));
}

inline void set_current_thread(Thread* thread) { g_libc.set_specific(g_thread_key.key, thread); }

// For a thread that has no current state: a new one, or one past its key's destructor. Null without memory.
Thread* find_or_add_thread();
// State with the identity of `model`, which no lookup returns.
Thread* add_shadow_thread(const Thread& model);

Thread* first_thread();
Thread* thread_with_id(uint32_t tid);
size_t thread_count();  // Of those that have run instrumented code, now or earlier.

void name_thread(uintptr_t handle, std::string_view name);
void refresh_own_name(Thread& thread);
void refresh_thread_names();

}  // namespace xraykit::runtime
