#include "runtime/core/call_stack.h"

#include <algorithm>
#include <csignal>

#include "runtime/core/spans.h"

namespace xraykit::runtime {
namespace {

constexpr size_t kFirstFrames = 16;
// Off the thread's own stack nothing says where a stack ends, so distance decides: closer than kNear is the
// same stack, and further than kFar another one. In between, the call is taken for the top frame's callee,
// but is marked as the first on its stack.
constexpr uintptr_t kNear = 4 << 10, kFar = 32 << 10;
constexpr size_t kMostParked =
    1 << 17;  // Frames that a longjmp left never come back, so the table is bounded.

bool is_near(uintptr_t a, uintptr_t b) { return (a > b ? a - b : b - a) < kNear; }

// A call whose slot is below the floor takes the slow path, as it may be on another stack. After a throw or a
// jump the next calls all do (expect_unwind), since frames that it left can still look alive.
void set_floor(Thread& thread, uintptr_t slot) {
  if (thread.doubted_entries != 0) --thread.doubted_entries;
  thread.floor = thread.doubted_entries != 0 ? UINTPTR_MAX
                 : thread.owns(slot)         ? thread.stack.begin
                                             : slot - kNear;
}

// Pops the frames above `survivor`, remembering them in case they belong to a fiber.
void park_above(Thread& thread, const Frame* survivor) {
  if (thread.parked.size > kMostParked) thread.parked.clear();
  describe_frames(thread, survivor, [&](uintptr_t slot, const ParkedFrame& frame) {
    if (!thread.owns(slot) || return_address_at(slot) == frame.return_address) thread.parked.put(slot, frame);
  });
  unwind_to(thread, survivor);
}

Frame* last_own_frame(Thread& thread) {
  Frame* frame = thread.top;
  while (frame != thread.frames && !thread.owns(frame->slot)) --frame;
  return frame;
}

Frame* find_live(Thread& thread, uintptr_t slot) {
  for (Frame* frame = thread.top; frame != thread.frames; --frame)
    if (frame->slot == slot) return frame;
  return nullptr;
}

ParkedFrame* find_parked(Thread& thread, uintptr_t slot) {
  ParkedFrame* parked = slot != 0 ? thread.parked.find(slot) : nullptr;
  return parked != nullptr && parked->key != 0 ? parked : nullptr;
}

// Puts the parked frame at `slot` back on the stack, after its parked callers.
bool resume_fiber(Thread& thread, uintptr_t slot) {
  ParkedFrame* parked = find_parked(thread, slot);
  if (parked == nullptr || !is_readable(slot) || return_address_at(slot) != parked->return_address)
    return false;
  const SignalsHeld held;
  // Turn the links round, so that each leads to the callee.
  uintptr_t outermost = 0, caller = slot;
  for (; parked != nullptr && caller > outermost; parked = find_parked(thread, caller)) {
    const uintptr_t next = parked->caller_slot;
    parked->caller_slot = outermost;
    outermost = caller;
    caller = next;
  }
  const Frame* live_caller = caller != 0 ? find_live(thread, caller) : nullptr;
  park_above(thread, live_caller != nullptr ? live_caller : last_own_frame(thread));
  for (uintptr_t at = outermost; (parked = find_parked(thread, at)) != nullptr; at = parked->caller_slot) {
    ParkedFrame frame = *parked;
    frame.caller_slot = at == outermost && live_caller == nullptr ? 0 : thread.top->slot;
    parked->key = 0;
    resume_frame(thread, at, frame);
  }
  return true;
}

// A fiber's first event after a switch may be a call, with its caller parked a little way up.
bool resume_fiber_above(Thread& thread, uintptr_t slot) {
  constexpr uintptr_t kAlignment = 16;
  for (uintptr_t up = kAlignment; thread.parked.size != 0 && up < kNear; up += kAlignment)
    if (resume_fiber(thread, slot + up)) return true;
  return false;
}

// With the portable hooks, an inlined function shares its caller's slot, and a frame's slot lies at its
// bottom, so it is the frame pointer of the real caller (in `value`) that tells which frames are gone.
const Frame* portable_survivor(Thread& thread, const Call& call) {
  const uintptr_t caller = thread.owns(call.value) && call.value > call.slot ? call.value : call.slot;
  const Frame* frame = thread.top;
  for (; frame != thread.frames; --frame) {
    if (frame->slot == call.slot && frame->return_address == call.return_address) break;
    if (thread.owns(frame->slot) && frame->slot > caller && is_intact(*frame)) return frame;
  }
  for (const Frame* same = frame; same != thread.frames && same->slot == call.slot; --same)
    if (same->tag == static_cast<uint32_t>(call.key)) return same - 1;
  return frame;
}

// Whatever was called after an unwind has overwritten the slot of the outermost frame that it left.
const Frame* below_overwritten_frames(const Thread& thread) {
  constexpr size_t kMostChecked = 256;
  for (const Frame* frame = thread.top - std::min(thread.depth(), kMostChecked); frame != thread.top; ++frame)
    if (thread.owns(frame[1].slot) && !is_intact(frame[1])) return frame;
  return thread.top;
}

// The innermost frame that is still alive, for an event at `slot` on the thread's own stack.
const Frame* own_survivor(Thread& thread, uintptr_t slot) {
  const Frame* frame = thread.doubted_entries != 0 ? below_overwritten_frames(thread) : thread.top;
  while (frame != thread.frames && (!thread.owns(frame->slot) || frame->slot <= slot || !is_intact(*frame)))
    --frame;
  return frame;
}

// Returns whether the call continues the stack of the frame that is then on top.
bool realign_off_own_stack(Thread& thread, const Call& call) {
  const Frame* const last_own = last_own_frame(thread);
  const Frame* frame = thread.top;
  while (frame != last_own && !is_near(frame->slot, call.slot)) --frame;
  if (frame == last_own) {
    if (resume_fiber_above(thread, call.slot)) return true;
    if (thread.top->slot - call.slot > kFar) park_above(thread, last_own);
    return false;
  }
  // A caller's slot is above its callee's. The portable hooks also run for inlined calls, which share it.
  const bool may_share_slot = call.hook == Hook::kPortableEntry;
  for (; frame != last_own; --frame) {
    const bool may_be_caller = frame->slot > call.slot || (may_share_slot && frame->slot == call.slot);
    if (may_be_caller && (!is_near(frame->slot, call.slot) || is_intact(*frame))) break;
    if (frame->has(Frame::kFirstOnStack)) {
      park_above(thread, frame - 1);
      return false;
    }
  }
  park_above(thread, frame);
  return frame != last_own;
}

// Returns whether the call is on the same stack as the frame that is then on top.
bool realign(Thread& thread, const Call& call) {
  if (!thread.owns(call.slot)) return realign_off_own_stack(thread, call);
  const Frame* survivor =
      call.hook == Hook::kPortableEntry ? portable_survivor(thread, call) : own_survivor(thread, call.slot);
  // An unwind overwrites the slot of the outermost frame that it left. If that is whole, this may be a
  // handler whose signal stack is an array further up.
  const Frame& outermost = survivor[1];
  if (survivor != thread.top && thread.owns(outermost.slot) && outermost.slot < call.slot &&
      is_intact(outermost) && is_on_signal_stack(thread))
    return false;
  park_above(thread, survivor);
  return true;
}

Frame* find_exiting(Thread& thread, const Call& call) {
  const bool own = thread.owns(call.slot);
  for (Frame* frame = thread.top; frame != thread.frames; --frame) {
    if (frame->has(Frame::kNamedSpan)) continue;
    if (call.hook == Hook::kPortableExit
            ? frame->tag == static_cast<uint32_t>(call.key) && frame->slot <= call.slot &&
                  (own ? thread.owns(frame->slot) : is_near(frame->slot, call.slot))
            : frame->slot == call.slot)
      return frame;
    if (own && thread.owns(frame->slot) && frame->slot > call.slot) break;
  }
  return nullptr;
}

}  // namespace

bool start_stack(Thread& thread) {
  if (thread.frames == nullptr) {
    Frame* frames = thread.sink->allocate_frames(thread, kFirstFrames);
    if (frames == nullptr) return false;
    frames->slot = thread.stack.end;
    thread.frames = thread.top = frames;
    thread.last = frames + kFirstFrames - 1;
    thread.sink->frames_moved(thread);
  }
  unwind_to(thread, thread.frames);
  // A base that looks like a live caller keeps top-level calls on the fast path.
  thread.frames->slot = thread.stack.end;
  thread.frames->return_address = return_address_at(thread.stack.end);
  thread.floor = UINTPTR_MAX;
  return true;
}

bool grow_stack(Thread& thread) {
  const size_t count = thread.depth() + 1;
  Frame* frames = thread.sink->allocate_frames(thread, count * 2);
  if (frames == nullptr) return false;
  const SignalsHeld held;
  __builtin_memcpy(frames, thread.frames, count * sizeof(Frame));
  thread.frames = frames;
  thread.top = frames + count - 1;
  thread.last = frames + count * 2 - 1;
  thread.sink->frames_moved(thread);
  return true;
}

void enter_after_realigning(Thread& thread, const Call& call) {
  const bool same_stack = realign(thread, call);
  const size_t depth = thread.depth();
  enter_call(thread, call);
  if (thread.depth() == depth) return;
  if (!same_stack) thread.top->state |= Frame::kFirstOnStack;
  set_floor(thread, call.slot);
}

void leave_after_realigning(Thread& thread, const Call& call) {
  Frame* frame = find_exiting(thread, call);
  if (frame == nullptr && resume_fiber(thread, call.slot)) frame = find_exiting(thread, call);
  if (frame == nullptr) {
    // It began before recording did, or was left out; whatever it called is over all the same.
    if (thread.owns(call.slot) && call.hook != Hook::kPortableExit) {
      const Frame* survivor = own_survivor(thread, call.slot);
      if (survivor != thread.top && !is_on_signal_stack(thread)) park_above(thread, survivor);
    }
    thread.sink->leave_unknown(thread, call);
    return;
  }
  const Frame* last_span = frame;
  while (last_span != thread.top && last_span[1].has(Frame::kNamedSpan)) ++last_span;
  park_above(thread, last_span);
  leave_under_spans(thread, frame, call.hook);
}

void expect_unwind(Thread& thread) {
  constexpr uint32_t kCallsDuringUnwind = 32;  // Destructors run before it is over.
  is_on_signal_stack(thread);
  thread.doubted_entries = kCallsDuringUnwind;
  thread.floor = UINTPTR_MAX;
}

void unwind_below(Thread& thread, uintptr_t slot) {
  if (thread.owns(slot) && thread.owns(thread.top->slot)) unwind_to(thread, own_survivor(thread, slot));
}

void unwind_to(Thread& thread, const Frame* survivor) {
  if (thread.top <= survivor) return;
  while (thread.top > survivor) pop_frame(thread, Hook::kUnwind);
  close_ended_spans(thread);
}

void repair_top(Thread& thread) {
  Frame* frame = thread.frames;
  while (frame != thread.last && frame[1].slot != 0) ++frame;
  if (frame != thread.last) frame[1].state = 0;
  thread.top = frame;
  thread.floor = UINTPTR_MAX;
}

bool is_on_signal_stack(Thread& thread) {
  stack_t current = {};
  if (sys(SYS_sigaltstack, nullptr, &current) != 0 || (current.ss_flags & SS_ONSTACK) == 0) return false;
  const auto begin = reinterpret_cast<uintptr_t>(current.ss_sp);
  thread.signal_stack = {begin, begin + current.ss_size};
  return true;
}

void resume_frame(Thread& thread, uintptr_t slot, const ParkedFrame& parked) {
  const size_t depth = thread.depth();
  enter_call(thread, {Hook::kResume, parked.return_address, slot, parked.key, 0});
  if (thread.depth() == depth) return;
  thread.top->tag = parked.tag;
  if (parked.caller_slot == 0) thread.top->state |= Frame::kFirstOnStack;
  set_floor(thread, slot);
}

}  // namespace xraykit::runtime
