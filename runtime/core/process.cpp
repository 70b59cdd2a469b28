#include "runtime/core/process.h"

#include <elf.h>

#include "runtime/base/clock.h"
#include "runtime/base/scheduler.h"
#include "runtime/base/startup.h"
#include "runtime/core/fork.h"
#include "runtime/core/options.h"
#include "runtime/core/sandboxing.h"
#include "runtime/core/threads.h"

namespace xraykit::runtime {

using formats::recording::Ending;

namespace {

// Tells the rounds of a repeated test apart, however many scripts lie between the runner and this process.
uint32_t find_test_pid() {
  if (g_options.runner_pid == 0) return 0;
  uint32_t pid = g_process.pid;
  auto parent = static_cast<uint32_t>(sys(SYS_getppid));
  for (Text<16> name; parent != 0 && parent != g_options.runner_pid;)
    parent = process_ids(name.clear() << (pid = parent)).parent;
  return parent != 0 ? pid : 0;
}

}  // namespace

constinit Process g_process = {};

bool start_process() {
  detect_valgrind();
  const HiddenFromValgrind hidden;
  inherit_filters();
  if (!Locked::create()) return false;
  g_options.read_environment();
  g_clock.start(g_options.use_counter && !g_is_sandboxed);
  g_process.pid = process_id();
  g_process.test_pid = find_test_pid();
  const auto* program = reinterpret_cast<const char*>(auxiliary_value(AT_EXECFN));
  constexpr size_t kLongestName = 200;  // Leaves room in a file name.
  g_process.name = keep(first(after_last(program != nullptr ? program : "program", '/'), kLongestName));
  if (!start_threads()) return false;
  watch_forks();
  return true;
}

void announce_change() {
  const Locked locked;
  __atomic_add_fetch(&g_process.epoch, 1, __ATOMIC_SEQ_CST);
  for (Thread* thread = first_thread(); thread != nullptr; thread = thread->next) {
    __atomic_store_n(&thread->fast_tick, Thread::kNoFastPath, __ATOMIC_SEQ_CST);
    __atomic_store_n(&thread->bare_counters, nullptr, __ATOMIC_SEQ_CST);
  }
}

void set_sink(Sink* sink) {
  const Locked locked;
  g_process.sink = sink;
  ++g_process.generation;
  announce_change();
}

void await_other_threads() {
  constexpr int kPatience = 500, kPauseMicroseconds = 200;
  const uint32_t tid = thread_id();
  bool settled = false;
  for (Thread* thread = first_thread(); thread != nullptr; thread = thread->next) {
    if (thread->tid == tid || thread->ended) continue;
    // A gate is closed with a plain store, which needs a moment to be seen here.
    if (!settled) sleep_microseconds(kPauseMicroseconds);
    settled = true;
    for (int round = 0; round < kPatience && observe(thread->gate) != Thread::kGateOpen &&
                        observe(thread->generation) != g_process.generation;
         ++round)
      sleep_microseconds(kPauseMicroseconds);
  }
}

void set_paused(bool paused) {
  g_process.paused = paused;
  g_process.ever_paused = true;
  announce_change();
}

bool adopt_process() {
  const Locked locked;
  if (!threads_were_wiped()) return process_id() == g_process.pid;
  g_process.pid = process_id();
  g_process.forked = true;
  g_process.exec_announced = false;
  restart_threads();
  if (g_process.sink != nullptr) g_process.sink->forked();
  set_sink(g_process.sink);
  return true;
}

void note_ending(Ending ending) {
  if (!adopt_process() || g_process.sink == nullptr) return;
  if (ending != Ending::kNone) refresh_thread_names();
  g_process.exec_announced = ending == Ending::kExec;
  g_process.exec_caller = g_libc.self();
  g_process.sink->process_ending(ending);
  announce_change();
}

}  // namespace xraykit::runtime
