#include "runtime/recorder/recorder.h"

#include <algorithm>

#include "runtime/core/modules.h"
#include "runtime/core/options.h"
#include "runtime/core/patcher.h"
#include "runtime/core/process.h"
#include "runtime/core/threads.h"
#include "runtime/recorder/calibration.h"
#include "runtime/recorder/paths.h"
#include "runtime/recorder/test_cases.h"
#include "runtime/recorder/timeline.h"
#include "runtime/recorder/timing.h"

namespace xraykit::runtime {
namespace {

using formats::recording::Ending;

constexpr uint32_t kTicksBetweenChores = 8;

// Marks and the names of finished threads come without bound, so each kind gets a fixed share.
bool has_room_for(Block::Kind kind) { return g_store.bytes_of(kind) < g_store.limit() / 64; }

bool add_lane(Thread& thread, LaneState& state) {
  const uint32_t offset = g_store.add_block(Block::Kind::kLane, 0, sizeof(Lane));
  if (offset == 0) return false;
  state.lane = &g_store.at<Lane>(offset);
  state.lane->is_calibration = is_calibration_thread(thread);
  const Thread* outer = thread.outer;
  if (outer != nullptr && outer->generation == g_process.generation && lane_of(*thread.outer).lane != nullptr)
    state.lane->outer = lane_of(*thread.outer).offset();
  state.random = g_clock.raw();
  state.module_replacements = g_modules.replacements;
  thread.node_base = g_store.file.base();
  thread.start_clock = start_clock;
  thread.stop_clock = stop_clock;
  return true;
}

}  // namespace

Recorder::Settings Recorder::settings() const {
  return {.time_all = g_options.time_all, .whole_timeline = g_options.time_all};
}

void Recorder::start() {
  const Locked locked;
  settings_ = settings();
  // Without the coarse clock, a slow call among untimed ones would go unseen.
  settings_.time_all |= g_clock.coarse_step_nanoseconds() == 0;
  tried_to_open_ = false;
  g_store.forget();
  set_sink(this);
}

bool Recorder::open() {
  const Locked locked;
  if (tried_to_open_) return g_store.is_open();
  tried_to_open_ = true;
  if (!create_file(g_store.file) || !g_store.start()) return false;
  shortest_span_ = std::max<uint64_t>(g_clock.ticks_in(settings_.shortest_span_ns), 1);
  start_timing();
  start_timelines(settings_.whole_timeline);
  describe_process();
  note_process_state();
  return true;
}

bool Recorder::create_file(GrowingFile& file) {
  static Path path;
  long error = EEXIST;
  // A process that calls exec keeps its pid, and may keep its name.
  for (uint32_t image = 0; error == EEXIST; ++image) {
    path.clear() << g_options.directory.view() << '/' << g_process.name << '.' << g_process.pid << '.'
                 << image << formats::recording::kSuffix;
    error = file.create(path, g_options.max_size);
  }
  return error == 0;
}

void Recorder::describe_process() const {
  g_store.add_text(Block::Kind::kProgram, 0, g_process.name);
  for (size_t i = 0; i < g_options.filter_count; ++i)
    g_store.add_text(Block::Kind::kFilter, 0, after(g_options.filters[i], 2));
  if (g_options.record_arguments) {
    static char arguments[PATH_MAX];
    g_store.add_text(Block::Kind::kArguments, 0,
                     File("/proc/self/cmdline", O_RDONLY).read(arguments, sizeof arguments));
  }
#if !defined(__x86_64__)
  g_store.set_flag(Header::kPortableHooks);
#endif
}

void Recorder::note_process_state() const {
  if ((g_store.header().flags & Header::kHasSleds) == 0 && any_module_has_sleds())
    g_store.set_flag(Header::kHasSleds);
  if (g_patcher.failed) g_store.set_flag(Header::kPatchFailed);
  if (g_modules.filter_failed) g_store.set_flag(Header::kFilterFailed);
  if (g_process.ever_paused) g_store.set_flag(Header::kPaused);
}

bool Recorder::attach(Thread& thread) {
  LaneState& state = lane_of(thread);
  if (!open() || (state.lane == nullptr && !add_lane(thread, state))) return false;
  if (thread.paths.entries == nullptr && !thread.paths.grow())
    return false;  // The entry hook takes it for granted.
  Lane& lane = *state.lane;
  if (lane.name[0] != '\0' && lane.tid != thread.tid && lane.is_calibration == 0 &&
      has_room_for(Block::Kind::kThreadName))
    g_store.add_text(Block::Kind::kThreadName, lane.tid, lane.name);
  lane.tid = thread.tid;
  ++lane.threads;
  lane.last_activity = g_clock.now();
  lane.shortest_span = lane.is_calibration != 0 ? UINT64_MAX : std::max(lane.shortest_span, shortest_span_);
  state.fixed_period = settings_.time_all ? 1 : 0;
  return true;
}

Frame* Recorder::allocate_frames(Thread& thread, size_t count) {
  const TracerTime booked(thread, thread.top);
  const uint32_t offset =
      g_store.add_block(Block::Kind::kFrames, lane_of(thread).offset(), count * sizeof(Frame));
  return offset != 0 ? &g_store.at<Frame>(offset) : nullptr;
}

void Recorder::frames_moved(Thread& thread) {
  thread.frames->state |= Frame::kDrawn;
  publish(lane_of(thread).lane->frames, g_store.offset_of(thread.frames));
}

void Recorder::enter(Thread& thread, const Call& call) {
  if (!begin_call(thread, call) && call.hook != Hook::kResume) lose_call();
}

void Recorder::leave(Thread& thread, Hook) { stop_clock(thread); }

uint64_t Recorder::key_of(Thread&, const Frame& frame) { return key_of_site(node_at(frame.node).site); }

bool Recorder::catch_up(Thread& thread) {
  if (is_calibration_thread(thread)) return true;
  note_process_state();
  forget_replaced_modules(thread);
  if (thread.outer != nullptr) return false;
  if (g_store.header().calibration_count == 0) calibrate(thread);
  if (!thread.ended) switch_test_case(thread, g_process.test_case);
  return true;
}

void Recorder::tick(Thread& thread) {
  note_tick(thread);
  if (++lane_of(thread).ticks % kTicksBetweenChores != 0 || is_calibration_thread(thread)) return;
  const SignalsHeld held;
  g_store.header().ticks_per_second = g_clock.ticks_per_second();
  refresh_own_name(thread);
  if (!g_process.paused) calibrate(thread);
}

void Recorder::mark(Thread& thread, std::string_view name) {
  if (!has_room_for(Block::Kind::kMark) || g_store.add_text(Block::Kind::kMark, thread.tid, name) == 0)
    __atomic_add_fetch(&g_store.header().dropped_marks, 1, __ATOMIC_RELAXED);
}

void Recorder::thread_ended(Thread& thread) { switch_test_case(thread, 0); }

void Recorder::interrupting(Thread& thread) {
  const Thread& outer = *thread.outer;
  const bool has_stack = lane_of(thread).lane->outer != 0 && outer.sink == this && outer.top != nullptr;
  set_base(thread, has_stack ? graft_path(thread, outer.top->node) : 0);
}

void Recorder::lose_call() {
  if (g_store.is_open()) __atomic_add_fetch(&g_store.header().lost_calls, 1, __ATOMIC_RELAXED);
}

void Recorder::name_thread(Thread& thread, std::string_view name) {
  char* stored = lane_of(thread).lane->name;
  for (size_t i = 0; i < sizeof(Lane::name); ++i) stored[i] = i < name.size() ? name[i] : '\0';
}

void Recorder::forked() {
  tried_to_open_ = false;
  g_store.forget();
  forget_calibration_thread();
}

void Recorder::process_ending(Ending ending) {
  const Locked locked;
  if (!g_store.is_open()) return;
  note_process_state();
  Header& header = g_store.header();
  header.ticks_per_second = g_clock.ticks_per_second();
  header.end = ending != Ending::kNone ? g_clock.now() : 0;
  header.ending = ending;
  g_store.file.trim();
}

}  // namespace xraykit::runtime
