#include "runtime/recorder/test_cases.h"

#include <algorithm>
#include <utility>

#include "runtime/core/spans.h"
#include "runtime/recorder/calls.h"
#include "runtime/recorder/counters.h"
#include "runtime/recorder/ledger.h"
#include "runtime/recorder/paths.h"
#include "runtime/recorder/recent_calls.h"
#include "runtime/recorder/sites.h"

namespace xraykit::runtime {
namespace {

// A thread learns of a case's end only at its next event, which may come much later.
void close_base(Thread& thread, uint64_t key) {
  Frame& base = *thread.frames;
  if (base.node != 0) {
    const uint64_t now = lane_of(thread).lane->last_activity, ended_at = SpanName::of(key).ended_at;
    Frame* const top = std::exchange(thread.top, &base);
    if (ended_at > base.start() || key == g_process.test_case)
      add_measured_call(thread, key == g_process.test_case || base.has(Frame::kTimed) ? now : ended_at);
    thread.top = top;
  }
  set_base(thread, 0);
  base.state = Frame::kPlaced | kDrawn;
}

void open_base(Thread& thread, uint64_t key) {
  Frame& base = *thread.frames;
  const uint32_t node = find_path(thread, base, key, Claim::kTime);
  if (node == 0) return g_store.set_flag(Header::kCasesMixed);
  const bool began_here = thread.tid == g_process.test_case_tid;
  node_at(node).calls += began_here;
  note_timed_call(thread, node);
  set_base(thread, node);
  base.state |= Frame::kNamedSpan | (began_here ? Frame::kTimed : Frame::kResumed);
  base.set_start(lane_of(thread).lane->last_activity);
}

void move_frames(Thread& thread) {
  for (Frame* frame = thread.frames + 1; frame <= thread.top; ++frame) {
    const uint64_t key = key_of_frame(*frame);
    const uint32_t node = find_path(thread, frame[-1], key, Claim::kTime);
    if (node == 0) {
      Function* function = key != kExcludedKey ? function_at(site_of(key)) : nullptr;
      frame->function = function != nullptr && make_countable(*function) ? function->index : 0;
      frame->state &= ~(Frame::kTimed | Frame::kResumed | kSampled);
    }
    tie(*frame, node, frame->has(Frame::kTimed | Frame::kResumed));
  }
}

}  // namespace

void switch_test_case(Thread& thread, uint64_t key) {
  LaneState& state = lane_of(thread);
  if (state.test_case == key) return;
  place_frames(thread, Claim::kTime);
  // A worker that outlives a case has done its work in the case, and been idle since.
  Stretch stretch = measure_stretch(thread), idle = {};
  if (thread.tid != g_process.test_case_tid && state.test_case != g_process.test_case) {
    const uint64_t off_cpu = std::min(std::exchange(stretch.off_cpu, 0), stretch.length - stretch.tracer);
    stretch.length -= off_cpu;
    idle = {stretch.start + stretch.length, off_cpu, off_cpu, stretch.waited, stretch.kind};
  }
  book(thread, *thread.top, stretch);
  state.ledger.unsampled = 0;
  state.ledger.has_ticked = false;
  tally_lane(thread, state.lane->test_case);
  sample_first_calls(thread);

  close_base(thread, std::exchange(state.test_case, 0));
  if (key == 0 || idle.length != 0) move_frames(thread);
  if (idle.length != 0) book(thread, *thread.top, idle);
  state.test_case = key;
  state.lane->test_case = key != 0 ? site_of(key) : 0;
  if (key == 0) return;
  open_base(thread, key);
  move_frames(thread);
}

void note_test_case() {
  Header& header = g_store.header();
  tally_shared_counters(header.test_case);
  header.test_case = g_process.test_case != 0 ? site_of(g_process.test_case) : 0;
}

}  // namespace xraykit::runtime
