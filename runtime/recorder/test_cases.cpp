#include "runtime/recorder/test_cases.h"

#include "runtime/core/process.h"
#include "runtime/recorder/paths.h"
#include "runtime/recorder/timing.h"

namespace xraykit::runtime {
namespace {

void close_base(Thread& thread) {
  Frame* const top = thread.top;
  thread.top = thread.frames;
  stop_clock(thread);
  thread.top = top;
  set_base(thread, 0);
  thread.frames->state = Frame::kDrawn;
}

void open_base(Thread& thread, uint64_t key) {
  Frame& base = *thread.frames;
  const uint32_t node = find_path(thread, &base, key);
  if (node == 0) return;
  const bool began_here = thread.tid == g_process.test_case_tid;
  if (began_here) node_at(node).calls += Node::kOneCall;
  set_base(thread, node);
  base.state |= Frame::kNamedSpan | (began_here ? Frame::kTimed : Frame::kResumed);
  base.set_start(g_clock.now());
}

// The new node starts in debt by the time so far, as the call's end will credit it with the whole.
void move_frame(Thread& thread, Frame& frame, uint64_t now) {
  Node& from = node_at(frame.node);
  const uint32_t offset = find_path(thread, &frame - 1, key_of_site(from.site));
  if (offset == 0) return;
  Node& to = node_at(offset);
  if (frame.start() != 0 && !is_transparent(from)) {
    from.exact_ticks += now - frame.start();
    to.exact_ticks -= now - frame.start();
    if (!frame.has(Frame::kResumed)) {
      frame.state = (frame.state | Frame::kTimed) & ~uint64_t{Frame::kSampled};
      ++from.exact_calls;
      --to.exact_calls;
    }
  }
  frame.node = offset;
  frame.context = to.context;
}

}  // namespace

void switch_test_case(Thread& thread, uint64_t key) {
  if (lane_of(thread).test_case == key) return;
  lane_of(thread).test_case = key;
  close_base(thread);
  if (key != 0) open_base(thread, key);
  const uint64_t now = g_clock.now();
  for (Frame* frame = thread.frames + 1; frame <= thread.top; ++frame) move_frame(thread, *frame, now);
}

}  // namespace xraykit::runtime
