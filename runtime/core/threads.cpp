#include "runtime/core/threads.h"

#include <elf.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>

#include "runtime/base/startup.h"
#include "runtime/base/text.h"
#include "runtime/core/call_stack.h"
#include "runtime/core/gate.h"
#include "runtime/core/process.h"

namespace xraykit::runtime {
namespace {

constexpr size_t kBuckets = 256;
constexpr size_t kThreadsPerSlab = 64;
constexpr size_t kThreadsKeptApart = 64;  // Past this many, a new thread takes over an ended one's state.
constexpr size_t kDescriptorWords = 2304 / sizeof(uintptr_t);  // glibc's struct pthread, at its largest.
constexpr size_t kNameSize = 16;
constexpr pthread_key_t kInlineKeys = 32;  // Later keys' values are on the heap.

// A forked child finds this, and every Thread, zeroed.
struct Registry {
  bool alive;
  Thread *all, *oldest_ended, *newest_ended;
  size_t count;
  Thread *spare, *spare_end;
  Thread* by_tid[kBuckets];
};

Registry* g_registry;
Range g_main_stack;

// Visits the words of this thread's descriptor until `matches` accepts a neighbouring pair.
template <typename Matches>
const uintptr_t* search_descriptor(Matches matches) {
  const auto* words = reinterpret_cast<const uintptr_t*>(g_libc.self());
  for (size_t i = 0; i + 1 < kDescriptorWords; ++i) {
    const auto next = reinterpret_cast<uintptr_t>(words + i + 1);
    if (next % 4096 == 0 && !is_readable(next)) break;
    if (matches(words[i], words[i + 1])) return words + i;
  }
  return nullptr;
}

intptr_t find_key_offset() {
  if (g_thread_key.key >= kInlineKeys) return 0;
  const auto probe = reinterpret_cast<uintptr_t>(&g_thread_key);
  g_libc.set_specific(g_thread_key.key, &g_thread_key);
  const uintptr_t* word = search_descriptor([probe](uintptr_t value, uintptr_t) { return value == probe; });
  g_libc.set_specific(g_thread_key.key, nullptr);
  return word != nullptr ? static_cast<intptr_t>(reinterpret_cast<uintptr_t>(word) - thread_pointer()) : 0;
}

// pthread_getattr_np would allocate. The descriptor sits atop its stack block and holds that block's bounds.
Range find_own_stack(uint32_t tid) {
  constexpr uintptr_t kSmallestStack = 16 << 10, kMostAboveDescriptor = 1 << 20;
  const uintptr_t self = g_libc.self();
  const uintptr_t* block = search_descriptor([self](uintptr_t begin, uintptr_t size) {
    return begin != 0 && begin < self && size >= kSmallestStack && size < begin && begin + size > self &&
           begin + size - self < kMostAboveDescriptor;
  });
  if (block != nullptr) return {*block, self};
  return tid == g_process.pid ? g_main_stack : Range{self, self};
}

Range find_main_stack() {
  constexpr uintptr_t kLargest = uintptr_t{1} << 30;
  rlimit limit = {};
  sys(SYS_getrlimit, RLIMIT_STACK, &limit);
  const uintptr_t end = auxiliary_value(AT_RANDOM) & ~uintptr_t{7};
  return {end - std::min<uintptr_t>({limit.rlim_cur, kLargest, end}), end};
}

Thread* allocate_thread() {
  Registry& registry = *g_registry;
  if (registry.spare == registry.spare_end) {
    auto* slab = static_cast<Thread*>(map_wiped_on_fork(kThreadsPerSlab * sizeof(Thread)));
    if (slab == nullptr) return nullptr;
    registry.spare = slab;
    registry.spare_end = slab + kThreadsPerSlab;
  }
  Thread* thread = registry.spare++;
  thread->tick_word = g_ticks.word;
  thread->next = registry.all;
  publish(registry.all, thread);
  ++registry.count;
  return thread;
}

// An ended thread may still run destructors and free(), so its state is taken only once it is gone.
Thread* recycle_thread() {
  Registry& registry = *g_registry;
  if (registry.count < kThreadsKeptApart) return nullptr;
  Thread* previous = nullptr;
  for (Thread** link = &registry.oldest_ended; *link != nullptr;
       previous = *link, link = &previous->next_ended) {
    Thread* thread = *link;
    if (thread->tid == g_process.pid || sys(SYS_tgkill, g_process.pid, thread->tid, 0) != -ESRCH) continue;
    *link = thread->next_ended;
    if (*link == nullptr) registry.newest_ended = previous;
    Thread** in_bucket = &registry.by_tid[thread->tid % kBuckets];
    while (*in_bucket != thread) in_bucket = &(*in_bucket)->next_in_bucket;
    *in_bucket = thread->next_in_bucket;
    return thread;
  }
  return nullptr;
}

void take_identity(Thread& thread, uint32_t tid, Range stack) {
  thread.tid = tid;
  thread.handle = g_libc.self();
  thread.stack = stack;
  thread.signal_stack = {};
  thread.uses_spare_stack = false;
  thread.throws_in_case = 0;
  thread.ended = false;
  thread.next_ended = nullptr;
  thread.sink = nullptr;
  thread.epoch = g_process.epoch - 1;
  thread.fast_tick = Thread::kNoFastPath;
  thread.bare_counters = nullptr;
  thread.gate = Thread::kGateOpen;
  if (thread.inner != nullptr) take_identity(*thread.inner, tid, stack);
}

void end_thread(void* value) {
  auto* thread = static_cast<Thread*>(value);
  if (thread->gate == 0) return;
  const Locked locked;
  thread->gate = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  catch_up(*thread);
  abandon_inner_threads(*thread);
  if (thread->sink != nullptr) {
    unwind_to(*thread, thread->frames);
    refresh_own_name(*thread);
    thread->sink->thread_ended(*thread);
  }
  thread->ended = true;
  Registry& registry = *g_registry;
  (registry.newest_ended != nullptr ? registry.newest_ended->next_ended : registry.oldest_ended) = thread;
  registry.newest_ended = thread;
  thread->gate = Thread::kGateOpen;
}

// Takes the last of the inline keys. The program's then have the numbers that they would without us, and so
// do those of a second libc from dlmopen, which hands out the same slots without knowing of the first.
bool create_key() {
  pthread_key_t& key = g_thread_key.key;
  uint32_t passed_over = 0;
  bool created;
  while ((created = g_libc.create_key(&key, end_thread) == 0) && key < kInlineKeys - 1)
    passed_over |= 1U << key;
  for (; passed_over != 0; passed_over &= passed_over - 1) g_libc.delete_key(__builtin_ctz(passed_over));
  return created;
}

void rename(Thread& thread, std::string_view name) {
  if (thread.sink != nullptr && thread.outer == nullptr && thread.generation == g_process.generation)
    thread.sink->name_thread(thread, first(name, kNameSize - 1));
}

}  // namespace

ThreadKey g_thread_key;

bool start_threads() {
  g_registry = static_cast<Registry*>(map_wiped_on_fork(sizeof(Registry)));
  if (g_registry == nullptr || !create_key()) return false;
  g_thread_key.offset = find_key_offset();
  g_main_stack = find_main_stack();
  restart_threads();
  return true;
}

bool threads_were_wiped() { return !g_registry->alive; }
void restart_threads() { g_registry->alive = true; }

void wipe_threads() {
  *g_registry = {};
  if (current_thread() != nullptr) set_current_thread(nullptr);
}

Thread* find_or_add_thread() {
  const Locked locked;
  adopt_process();
  const uint32_t tid = thread_id();
  Thread*& bucket = g_registry->by_tid[tid % kBuckets];
  for (Thread* known = bucket; known != nullptr; known = known->next_in_bucket)
    if (known->tid == tid && known->handle == g_libc.self()) return known;

  Thread* thread = recycle_thread();
  if (thread == nullptr) thread = allocate_thread();
  if (thread == nullptr) return nullptr;
  take_identity(*thread, tid, find_own_stack(tid));
  thread->next_in_bucket = bucket;
  bucket = thread;
  set_current_thread(thread);
  return thread;
}

Thread* add_shadow_thread(const Thread& model) {
  const Locked locked;
  Thread* thread = allocate_thread();
  if (thread != nullptr) take_identity(*thread, model.tid, model.stack);
  return thread;
}

// It takes no lock, as it runs whenever a lock of the program's is contended. A Thread is never freed.
Thread* thread_with_id(uint32_t tid) {
  Thread* thread = g_registry->by_tid[tid % kBuckets];
  while (thread != nullptr && thread->tid != tid) thread = thread->next_in_bucket;
  return thread;
}

size_t thread_count() { return g_registry->count; }

Thread* first_thread() { return observe(g_registry->all); }

void name_thread(uintptr_t handle, std::string_view name) {
  const Locked locked;
  for (Thread* thread = first_thread(); thread != nullptr; thread = thread->next)
    if (thread->handle == handle && !thread->ended) rename(*thread, name);
}

void refresh_own_name(Thread& thread) {
  char name[kNameSize] = {};
  if (sys(SYS_prctl, PR_GET_NAME, name) == 0) rename(thread, name);
}

void refresh_thread_names() {
  const Locked locked;
  for (Thread* thread = first_thread(); thread != nullptr; thread = thread->next) {
    if (thread->ended || thread->sink == nullptr) continue;
    if (thread->handle == g_libc.self()) {
      refresh_own_name(*thread);
      continue;
    }
    Text<48> path;
    char buffer[kNameSize];
    const std::string_view line =
        File((path << "/proc/self/task/" << thread->tid << "/comm").c_str(), O_RDONLY)
            .read(buffer, kNameSize);
    if (!line.empty()) rename(*thread, first(line, line.size() - 1));
  }
}

}  // namespace xraykit::runtime
