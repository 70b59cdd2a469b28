// State that all threads follow, and how they are told that it changed.
#pragma once

#include "formats/recording.h"
#include "runtime/core/sink.h"

namespace xraykit::runtime {

struct Process {
  uint32_t pid;
  uint32_t test_pid;  // As in a recording's header.
  bool forked;
  std::string_view name;
  Sink* sink;
  uint32_t epoch;       // Moves with every change that threads must catch up with.
  uint32_t generation;  // Moves when what threads hold of the sink is no longer valid.
  bool paused, ever_paused;
  uint64_t test_case;  // A SpanName's key, or zero.
  uint32_t test_case_tid, test_case_count;
  bool expects_cases;  // A test framework has our listener.
  void (*before_sandbox)();
  bool exec_announced;  // If its caller is seen again, the exec failed.
  uintptr_t exec_caller;
};

extern Process g_process;

bool start_process();

// Takes every thread off the fast path until it has caught up.
void announce_change();
// Starts a generation, even with the same sink.
void set_sink(Sink* sink);
// After set_sink: waits, for a bounded time, until no other thread is still inside the old one.
void await_other_threads();
void set_paused(bool paused);

// Notices a fork, if this is a child that has not yet. Returns false in a vfork child, which must leave
// the process's state to its parent.
bool adopt_process();
void note_ending(formats::recording::Ending ending);

}  // namespace xraykit::runtime
