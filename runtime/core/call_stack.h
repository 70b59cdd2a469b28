// Keeps a thread's list of open calls in step with its real stack.
//
// The problem: an exception, a longjmp or a switch of fibers leaves calls without running their exit hooks.
// Other tracers replace each return address to catch that, which breaks unwinders. We only look. Each Frame
// remembers its slot, which is where its return address lies on the real stack, and what that address was.
//
// Say that main calls parse, parse calls fail, and fail jumps back to main, which then calls retry:
//
//   slot    our frames    the real stack, at retry's entry hook
//   0xf80   main          main's return address, as it was     alive: this is the caller
//   0xf40   parse         retry's return address               gone: its slot is taken
//   0xf00   fail          left-over bytes                      gone: it lies below the new call
//
// So parse and fail are closed, and retry hangs under main. That is called realigning. An ordinary call needs
// none: its slot is below the top frame's, and that frame's return address is intact.
//
// A fiber's frames look just as gone when it is suspended, but will be back. So frames that left without an
// exit are parked in a table by their slot, and are put back if an event comes from there.
#pragma once

#include "runtime/core/sink.h"

namespace xraykit::runtime {

inline uint32_t return_address_at(uintptr_t slot) {
  return *reinterpret_cast<const volatile uint32_t*>(slot);
}
inline bool is_intact(const Frame& frame) { return return_address_at(frame.slot) == frame.return_address; }

inline void push_frame(Thread& thread, const Call& call, uint32_t node, uint64_t context, uint64_t state) {
  Frame& frame = thread.top[1];
  frame.return_address = call.return_address;
  frame.tag = static_cast<uint32_t>(call.key);
  frame.node = node;
  frame.context = context;
  frame.state = state;
  publish(frame.slot, uint64_t{call.slot});
  thread.top = &frame;
}

inline void pop_frame(Thread& thread, Hook hook) {
  thread.sink->leave(thread, hook);
  Frame& frame = *thread.top;
  if (frame.has(Frame::kFirstOnStack)) thread.floor = UINTPTR_MAX;
  publish(frame.slot, uint64_t{0});
  frame.state = 0;  // The stubs count on it.
  thread.top = &frame - 1;
}

bool start_stack(Thread& thread);
bool grow_stack(Thread& thread);

inline void enter_call(Thread& thread, const Call& call) {
  if (thread.top != thread.last || grow_stack(thread))
    thread.sink->enter(thread, call);
  else if (call.hook != Hook::kResume)
    thread.sink->leave_out(&thread, call.key);
}

inline bool is_plainly_nested(const Thread& thread, uintptr_t slot) {
  return slot < thread.top->slot && slot >= thread.floor && is_intact(*thread.top);
}

// For a call that is not plainly nested: makes the top frame its real caller, and enters it.
void enter_after_realigning(Thread& thread, const Call& call);
// For an exit that is not plainly the top frame's.
void leave_after_realigning(Thread& thread, const Call& call);
// Before a throw or a longjmp, which may leave frames that still look alive from further down the stack.
void expect_unwind(Thread& thread);
// Closes the frames that an exception left, given the slot of a call made by the function that caught it.
void unwind_below(Thread& thread, uintptr_t slot);
void unwind_to(Thread& thread, const Frame* survivor);

// After a hook was abandoned half way, trusts the frames over `top`.
void repair_top(Thread& thread);
// Asks the kernel, and remembers where that stack is.
bool is_on_signal_stack(Thread& thread);

// Calls `park` for the frames above `survivor`, outermost first, with what it takes to resume each.
template <typename Park>
void describe_frames(Thread& thread, const Frame* survivor, Park park) {
  for (const Frame* frame = survivor + 1; frame <= thread.top; ++frame) {
    const uint64_t key = frame->has(Frame::kNamedSpan) ? 0 : thread.sink->key_of(thread, *frame);
    const uintptr_t caller = frame->has(Frame::kFirstOnStack) ? 0 : frame[-1].slot;
    if (key != 0) park(frame->slot, ParkedFrame{frame->return_address, frame->tag, key, caller});
  }
}

void resume_frame(Thread& thread, uintptr_t slot, const ParkedFrame& parked);

}  // namespace xraykit::runtime
