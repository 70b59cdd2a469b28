#include "runtime/core/fork.h"

#include "runtime/core/call_stack.h"
#include "runtime/core/process.h"
#include "runtime/core/threads.h"

namespace xraykit::runtime {
namespace {

struct OpenCall {
  uintptr_t slot;
  ParkedFrame frame;
};

// A copy, because the parent goes on changing the frames themselves.
struct Snapshot {
  uintptr_t owner;  // The pthread_t of the thread that is forking.
  bool in_child;
  OpenCall* calls;
  size_t count, capacity;
};

Snapshot g_snapshot;

void before_fork() {
  Thread* thread = current_thread();
  if (thread == nullptr || thread->gate == 0 || thread->sink == nullptr ||
      thread->generation != g_process.generation)
    return;
  const Locked locked;
  if (g_snapshot.owner != 0) return;
  if (g_snapshot.capacity < thread->depth()) {
    release(g_snapshot.calls, g_snapshot.capacity);
    g_snapshot.calls = allocate<OpenCall>(thread->depth() * 2);
    g_snapshot.capacity = g_snapshot.calls != nullptr ? thread->depth() * 2 : 0;
    if (g_snapshot.calls == nullptr) return;
  }
  g_snapshot.owner = g_libc.self();
  g_snapshot.count = 0;
  describe_frames(*thread, thread->frames, [](uintptr_t slot, const ParkedFrame& frame) {
    g_snapshot.calls[g_snapshot.count++] = {slot, frame};
  });
}

void in_parent() {
  if (observe(g_snapshot.owner) == g_libc.self() && !g_snapshot.in_child)
    publish(g_snapshot.owner, uintptr_t{0});
}

void in_child() {
  Locked::reset();
  wipe_threads();
  g_snapshot.in_child = g_snapshot.owner == g_libc.self();
  if (!g_snapshot.in_child) g_snapshot = {};
}

}  // namespace

void watch_forks() { g_libc.at_fork(before_fork, in_parent, in_child, nullptr); }

void inherit_stack(Thread& thread) {
  if (!g_snapshot.in_child || g_snapshot.owner != thread.handle) return;
  for (size_t i = 0; i < g_snapshot.count; ++i)
    resume_frame(thread, g_snapshot.calls[i].slot, g_snapshot.calls[i].frame);
  g_snapshot.in_child = false;
  g_snapshot.owner = 0;
}

}  // namespace xraykit::runtime
