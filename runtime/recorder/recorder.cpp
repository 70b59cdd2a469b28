#include "runtime/recorder/recorder.h"

#include <algorithm>
#include <utility>

#include "runtime/base/scheduler.h"
#include "runtime/core/modules.h"
#include "runtime/core/options.h"
#include "runtime/core/patcher.h"
#include "runtime/core/process.h"
#include "runtime/core/threads.h"
#include "runtime/recorder/calls.h"
#include "runtime/recorder/counters.h"
#include "runtime/recorder/hook_costs.h"
#include "runtime/recorder/ledger.h"
#include "runtime/recorder/paths.h"
#include "runtime/recorder/promotion.h"
#include "runtime/recorder/recent_calls.h"
#include "runtime/recorder/sites.h"
#include "runtime/recorder/test_cases.h"
#include "runtime/recorder/timeline.h"
#include "runtime/recorder/waits.h"

namespace xraykit::runtime {
namespace {

using formats::recording::Ending;

// A child that has no recording can say so only to its relatives.
bool* g_child_was_lost;

// Marks and the names of finished threads come without bound, so each kind gets a fixed share.
bool has_room_for(Block::Kind kind) { return g_store.has_room(kind, g_store.limit() / 64); }

bool add_lane(Thread& thread, LaneState& state) {
  if (!g_store.has_room(Block::Kind::kLane, g_store.limit())) return false;
  const uint32_t offset = g_store.add_block(Block::Kind::kLane, 0, sizeof(Lane), 1);
  if (offset == 0) return false;
  state.lane = &g_store.at<Lane>(offset);
  state.lane->start = g_clock.now();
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

// The threads that outlive the process's end will book no more, so a reader needs their CPU clocks.
void look_at_threads(const Sink* sink) {
  for (Thread* thread = first_thread(); thread != nullptr; thread = thread->next) {
    if (thread->ended || thread->sink != sink || thread->outer != nullptr) continue;
    Lane* lane = lane_of(*thread).lane;
    const uint64_t queued_ns = lane->sighting.tid == thread->tid ? lane->sighting.queued_ns : 0;
    if (const uint64_t cpu_ns = cpu_nanoseconds(thread->tid))
      lane->sighting = {monotonic_nanoseconds(), cpu_ns, queued_ns, thread->tid};
  }
}

}  // namespace

Recorder::Settings Recorder::settings() const {
  return {.time_all = g_options.time_all, .whole_timeline = g_options.time_all};
}

void Recorder::start() {
  const Locked locked;
  settings_ = settings();
  tried_to_open_ = false;
  g_store.forget();
  set_sink(this);
}

bool Recorder::open() {
  const Locked locked;
  if (tried_to_open_) return g_store.is_open();
  tried_to_open_ = true;
  if (g_child_was_lost == nullptr)
    g_child_was_lost = static_cast<bool*>(map_shared_with_children(sizeof(bool)));
  if (!create_file(g_store.file) || !g_store.start()) {
    if (g_child_was_lost != nullptr) publish(*g_child_was_lost, g_process.forked);
    tell_watcher_of_loss();
    return false;
  }
  shortest_span_ = std::max<uint64_t>(g_clock.ticks_in(settings_.shortest_span_ns), 1);
  start_ledgers();
  start_calls(!settings_.time_all);
  start_timelines(settings_.whole_timeline);
  describe_process();
  note_process_state();
  store_countable_functions();
  store_hook_costs();
  note_test_case();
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
  if (error == 0) tell_watcher(path.c_str());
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
  if (g_child_was_lost != nullptr && observe(*g_child_was_lost)) g_store.set_flag(Header::kChildLost);
  if (g_modules.lost_one) g_store.set_flag(Header::kModuleLost);
  if (g_patcher.failed) g_store.set_flag(Header::kPatchFailed);
  if (g_modules.filter_failed) g_store.set_flag(Header::kFilterFailed);
  if (g_process.ever_paused) g_store.set_flag(Header::kPaused);
  // Even one that is never called, so that the report can say what of it is not instrumented.
  for (uint32_t number = 0; number < observe(g_modules.count); ++number)
    if (g_modules.all[number] != nullptr) store_name_of(Site::pack(number, 0));
}

bool Recorder::attach(Thread& thread) {
  LaneState& state = lane_of(thread);
  if (!open() || (state.lane == nullptr && !add_lane(thread, state))) return false;
  if (thread.paths.entries == nullptr && !thread.paths.grow())
    return false;  // The entry hook takes it for granted.
  if (state.outside == 0 && (state.outside = add_unlisted_node(thread, kTransparentSite)) == 0) return false;
  Lane& lane = *state.lane;
  if (lane.name[0] != '\0' && lane.tid != thread.tid && has_room_for(Block::Kind::kThreadName))
    g_store.add_text(Block::Kind::kThreadName, lane.tid, lane.name);
  lane.tid = thread.tid;
  lane.handle = thread.handle;
  start_recent_calls(thread);
  ++lane.threads;
  lane.shortest_span = std::max(lane.shortest_span, shortest_span_);
  open_ledger(thread);
  sample_first_calls(thread);
  if (const uint64_t end = std::exchange(lane.end, 0); end != 0 && end < lane.last_activity)
    add_wait(thread, {end, lane.last_activity - end, 0, state.outside, WaitKind::kVacant});
  return true;
}

Frame* Recorder::allocate_frames(Thread& thread, size_t count) {
  if (!g_store.has_room(Block::Kind::kFrames, g_store.limit() / 8 * 3)) return nullptr;
  const uint32_t offset =
      g_store.add_block(Block::Kind::kFrames, lane_of(thread).offset(), sizeof(Frame), count);
  return offset != 0 ? &g_store.at<Frame>(offset) : nullptr;
}

void Recorder::frames_moved(Thread& thread) {
  if (!thread.frames->has(Frame::kPlaced)) set_base(thread, 0);
  thread.frames->state |= Frame::kPlaced | kDrawn;
  publish(lane_of(thread).lane->frames, g_store.offset_of(thread.frames));
}

void Recorder::enter(Thread& thread, const Call& call) { begin_call(thread, call); }

void Recorder::leave(Thread& thread, Hook) { stop_clock(thread); }

uint64_t Recorder::key_of(Thread&, const Frame& frame) { return key_of_frame(frame); }

bool Recorder::catch_up(Thread& thread) {
  note_process_state();
  forget_replaced_modules(thread);
  demote_reloaded_functions();
  if (thread.outer != nullptr) return false;
  switch_test_case(thread, g_process.test_case);
  return fit_counters(thread);
}

void Recorder::tick(Thread& thread) {
  if (thread.outer == nullptr) book_tick(thread);
}

void Recorder::sample(Thread& thread) { start_sample(thread); }

void Recorder::may_block(Thread& thread, WaitKind kind) { expect_wait(thread, kind); }

void Recorder::mark(Thread& thread, std::string_view name) {
  if (!has_room_for(Block::Kind::kMark) || g_store.add_text(Block::Kind::kMark, thread.tid, name) == 0)
    __atomic_add_fetch(&g_store.header().dropped_marks, 1, __ATOMIC_RELAXED);
}

void Recorder::thread_ended(Thread& thread) {
  switch_test_case(thread, 0);
  lane_of(thread).lane->end = g_clock.now();
}

void Recorder::interrupting(Thread& thread) {
  LaneState& state = lane_of(thread);
  Thread& outer = *thread.outer;
  state.lane->last_activity = g_clock.now();
  if (state.lane->outer == 0 || outer.sink != this || outer.top == nullptr) return set_base(thread, 0);
  if (const Lane& interrupted = *lane_of(outer).lane; state.lane->test_case != interrupted.test_case) {
    tally_lane(thread, state.lane->test_case);
    state.lane->test_case = interrupted.test_case;
    state.test_case = lane_of(outer).test_case;
  }
  graft_onto(thread, outer);
}

void Recorder::leave_out(Thread* thread, uint64_t key) {
  if (!g_store.is_open()) return;
  g_store.set_flag(Header::kStackCut);
  count_only(thread, key);
}

void Recorder::test_case_changed() {
  if (adopt_process() && g_store.is_open()) note_test_case();
}

void Recorder::name_thread(Thread& thread, std::string_view name) {
  char* stored = lane_of(thread).lane->name;
  for (size_t i = 0; i < sizeof(Lane::name); ++i) stored[i] = i < name.size() ? name[i] : '\0';
}

void Recorder::expect_sandbox() {
  constexpr uint64_t kRoom = 8 << 20;
  if (!g_store.is_open()) return;
  g_ticks.start();
  g_store.file.reserve_if_possible(g_store.header().used + kRoom);
}

void Recorder::forked() {
  tried_to_open_ = false;
  g_store.forget();
}

void Recorder::child_goes_untraced() {
  const Locked locked;
  if (g_store.is_open()) g_store.set_flag(Header::kChildUntraced);
}

void Recorder::process_ending(Ending ending) {
  const Locked locked;
  if (ending == Ending::kExec && g_child_was_lost != nullptr && !GrowingFile::may_create())
    publish(*g_child_was_lost, true);
  if (!g_store.is_open()) return;
  note_process_state();
  Header& header = g_store.header();
  header.ticks_per_second = g_clock.ticks_per_second();
  header.end = ending != Ending::kNone ? g_clock.now() : 0;
  header.ending = ending;
  if (ending != Ending::kNone) look_at_threads(this);
  g_store.file.trim();
}

}  // namespace xraykit::runtime
