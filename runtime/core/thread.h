// What the runtime keeps for each thread, whichever sink is active.
#pragma once

#include "runtime/base/table.h"
#include "runtime/core/frame.h"
#include "runtime/core/ticks.h"

namespace xraykit::runtime {

class Sink;

// A frame that left the stack without returning. If it was a fiber's, it will be back.
struct ParkedFrame {
  uint32_t return_address, tag;
  uint64_t key;           // Zero once it is back.
  uintptr_t caller_slot;  // Zero for the first frame on a stack.
};

struct KnownPath {
  uint32_t node;
  // How far below its caller's slot the last call on this path was. A call at the same distance comes from
  // the same place, so the hook need not check that the caller is still alive.
  uint32_t distance = 1;
};

struct alignas(64) Thread {
  static constexpr uintptr_t kGateOpen = 1;
  static constexpr uint64_t kNoFastPath = UINT64_MAX;

  // The hooks read these, at offsets that layout_x86_64.h checks.
  uintptr_t gate;  // kGateOpen; the stack pointer of the hook at work; or zero in a forked child.
  Frame* top;
  const TickWord* tick_word;
  uint64_t fast_tick;  // The fast paths are open while the tick word reads this.
  uintptr_t floor;     // A call below it may be on another stack.
  Frame* last;
  formats::recording::Counter* counters;
  formats::recording::Counter* bare_counters;  // The same, but null whenever the thread must catch up.
  char* node_base;
  Table<KnownPath, true>
      paths;  // For the sink: the recorder's leads from a path_key to the offset of a node.
  // For a top frame that the hooks have pushed, or are about to pop.
  void (*start_clock)(Thread&);
  void (*stop_clock)(Thread&);
  formats::recording::RecentCalls* recent;

  Frame* frames;
  Sink* sink;  // Null while there is none, or it had no room for this thread.
  uint64_t seen_tick;
  uint32_t epoch, generation;
  bool paused, may_go_fast;

  uint32_t tid;
  uintptr_t handle;  // Its pthread_t.
  Range stack, signal_stack;
  void* spare_stack;  // See spare_stack.h.
  bool uses_spare_stack;
  uint32_t throws_in_case, case_of_throws;
  Table<ParkedFrame> parked;
  uint32_t doubted_entries;  // After a throw or jump: for how many more calls every frame is checked.
  uint64_t last_reentered;   // For entry_loops.cpp: a key, and what its code said.
  bool reenters_by_loop;

  // A signal handler that interrupts a hook gets a Thread of its own, so neither sees the other half done.
  Thread *inner, *outer;
  uint32_t interruptions;  // How many lie outside it.
  Thread *next, *next_in_bucket, *next_ended;
  bool ended;

  alignas(8) char sink_state[512];

  template <typename State>
  State& state() {
    static_assert(sizeof(State) <= sizeof sink_state);
    return *__builtin_launder(reinterpret_cast<State*>(sink_state));
  }

  // A stub pushes a frame without closing the gate: it moves `top` first, and gives the frame its slot last.
  // The stubs of signal handlers that interrupt it move `top` further still, for a moment.
  bool is_pushing() const { return top != nullptr && (top > last || top->slot == 0); }
  const Frame* last_whole_frame() const {
    const Frame* frame = top < last ? top : last;
    while (frame != frames && frame->slot == 0) --frame;
    return frame;
  }
  bool is_in_hook() const { return gate != kGateOpen || is_pushing(); }

  // Sends its next event through catch_up and Sink::tick.
  void look_at_next_event() { seen_tick = fast_tick = kNoFastPath; }

  size_t depth() const { return static_cast<size_t>(top - frames); }
  // The thread's own stack, as against a fiber's or a signal handler's. Only it is sure to stay mapped.
  bool owns(uintptr_t slot) const { return stack.holds(slot) && !signal_stack.holds(slot); }
};

}  // namespace xraykit::runtime
