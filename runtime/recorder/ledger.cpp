#include "runtime/recorder/ledger.h"

#include <algorithm>
#include <utility>

#include "runtime/base/scheduler.h"
#include "runtime/core/threads.h"
#include "runtime/recorder/hook_costs.h"
#include "runtime/recorder/paths.h"
#include "runtime/recorder/waits.h"

namespace xraykit::runtime {
namespace {

// Reading the CPU clock is a system call, of well under a microsecond. After a stretch of 100 us, that is
// under 1%. A call that may block is worth it sooner: no thread is put to sleep and woken within 2 us.
constexpr uint64_t kLongStretchNs = 100'000, kShortestWaitNs = 2'000;
// The chores are measuring the clock's rate and the stubs' cost again, and reading the thread's name. They
// take microseconds, so at this interval they do not show.
constexpr uint64_t kBetweenChoresNs = 30'000'000;

constexpr unsigned kRateBits = 24;
uint64_t g_ticks_per_ns;  // Shifted left by kRateBits.

uint64_t ticks_in(uint64_t nanoseconds) {
  return static_cast<uint64_t>(static_cast<unsigned __int128>(nanoseconds) * g_ticks_per_ns >> kRateBits);
}

uint64_t excess(uint64_t value, uint64_t limit) { return value - std::min(value, limit); }

// The rate is measured from the start of the process, so it gets better as that runs.
void measure_rate() {
  g_store.header().ticks_per_second = g_clock.ticks_per_second();
  g_ticks_per_ns = std::max<uint64_t>((g_store.header().ticks_per_second << kRateBits) / 1'000'000'000, 1);
}

// Of time off the processor, the part that was spent asleep or blocked, and not waiting for a turn.
uint64_t waited_part(Thread& thread, uint64_t off_cpu) {
  Lane& lane = *lane_of(thread).lane;
  const long blocked = times_blocked();
  if (std::exchange(lane_of(thread).ledger.times_blocked, blocked) == blocked) {
    lane.queued += off_cpu;
    return 0;
  }
  // The watcher reads the time in the run queue for us. Without one, only a lone thread may: another could
  // notice the descriptor that it takes.
  constexpr uint64_t kWorthAskingNs = 1'000'000;
  const formats::recording::Sighting& sighting = lane.sighting;
  const uint64_t all_queued = thread_count() == 1 && off_cpu > ticks_in(kWorthAskingNs) ? queued_nanoseconds()
                              : sighting.tid == thread.tid                              ? sighting.queued_ns
                                                                                        : 0;
  const uint64_t queued = std::min(excess(ticks_in(all_queued), lane.queued), off_cpu);
  lane.queued += queued;
  return off_cpu - queued;
}

// Returns how much it could move: no more than the pool has of the program's time on the processor.
uint64_t move_from_pool(const Frame& top, uint64_t ticks) {
  const Node& pool = node_at(top.pool);
  ticks = std::min(ticks, excess(pool.self, pool.off_cpu + pool.tracer));
  if (top.node == 0 || is_transparent(node_at(top.node))) return ticks;
  credit(top.pool, top.anchor, -static_cast<int64_t>(ticks));
  credit(top.node, top.anchor, static_cast<int64_t>(ticks));
  return ticks;
}

// A pathless node has no subtree to add up, so it is told its time with callees.
void add_to_pathless_callers(Thread& thread, uint64_t ticks) {
  const uint32_t tick = ++lane_of(thread).ledger.ticks;
  for (const Frame* frame = thread.top; frame->node != 0 && frame->anchor != frame->node; --frame) {
    Node& node = node_at(frame->node);
    if (is_pathless(node) && !frame->has(Frame::kTimed) && std::exchange(node.last_tick, tick) != tick)
      node.pathless += static_cast<int64_t>(ticks);
  }
}

void book_sample(Thread& thread, uint64_t sample, uint64_t off_cpu) {
  Ledger& ledger = lane_of(thread).ledger;
  ledger.unsampled -= sample;
  ledger.sampled_until = lane_of(thread).lane->last_activity;
  add_to_pathless_callers(thread, off_cpu + move_from_pool(*thread.top, sample));
}

// Decides how long a cheap call must seem before it goes on the timeline as a long one.
//
// Nobody read the clock when such a call began. All that is known is that it began after the last read, which
// may be the last tick. So a 10 ns call that happens to be open at a tick can seem one whole gap between
// ticks long, but never two. In a hot loop the sampled calls read the clock far more often than ticks come.
// Once there are kDense such reads between two ticks, a call is surely long if it spans kGapsToBeSure of
// their gaps.
void judge_guesses(Ledger& ledger, const Stretch& stretch) {
  constexpr uint32_t kDense = 8, kGapsToBeSure = 32;
  const uint64_t two_ticks = ticks_in(2 * g_ticks.longest_gap_ns);
  const bool is_dense = ledger.samples_since_tick >= kDense;
  if (is_dense)
    ledger.surely_long = std::min(
        two_ticks, excess(stretch.start, ledger.ticked_at) / ledger.samples_since_tick * kGapsToBeSure);
  else if (!ledger.was_dense)
    ledger.surely_long = two_ticks;
  ledger.was_dense = is_dense;
  ledger.samples_since_tick = 0;
  ledger.ticked_at = stretch.start + stretch.length;
}

}  // namespace

uint64_t g_long_stretch;

void start_ledgers() {
  measure_rate();
  g_long_stretch = ticks_in(kLongStretchNs);
}

void open_ledger(Thread& thread) {
  Lane& lane = *lane_of(thread).lane;
  lane.cpu_ns = cpu_nanoseconds();
  lane.last_activity = lane.checked_at = g_clock.now();
  lane.blocking = WaitKind::kNone;
  lane.queued = 0;
  lane_of(thread).ledger = {.times_blocked = times_blocked(),
                            .tick = *g_ticks.word,
                            .next_chores = lane.checked_at + ticks_in(kBetweenChoresNs / 8),
                            .ticks = lane_of(thread).ledger.ticks,
                            .surely_long = UINT64_MAX};
}

Stretch measure_stretch(Thread& thread) {
  Lane& lane = *lane_of(thread).lane;
  Ledger& ledger = lane_of(thread).ledger;
  const uint64_t now = std::max(g_clock.now(), lane.last_activity);
  Stretch stretch = {.start = lane.last_activity, .length = now - lane.last_activity};
  stretch.kind = std::exchange(lane.blocking, WaitKind::kNone);
  lane.last_activity = now;
  // The thread's own lane accounts for its signal handlers' time off the processor.
  const uint64_t cpu_ns = thread.outer == nullptr ? cpu_nanoseconds() : 0;
  if (cpu_ns == 0) return stretch;
  if (now > ledger.next_chores) {
    measure_rate();
    refresh_own_name(thread);
    measure_stub_costs();
    ledger.next_chores = now + ticks_in(kBetweenChoresNs);
  }
  const uint64_t cpu = ticks_in(excess(cpu_ns, std::exchange(lane.cpu_ns, cpu_ns)));
  const uint64_t off_cpu = excess(now - std::exchange(lane.checked_at, now), cpu);
  ledger.unsampled += excess(cpu, std::exchange(ledger.tracer, 0));
  if (off_cpu >= ticks_in(kShortestWaitNs)) {
    stretch.off_cpu = off_cpu;
    stretch.waited = waited_part(thread, off_cpu);
  }
  // These system calls end this stretch. Where they are slow, as under strace, they would make the next one
  // long, and so call for more of them for ever.
  lane.last_activity = std::max(g_clock.now(), now);
  stretch.tracer = lane.last_activity - now;
  stretch.length += stretch.tracer;
  ledger.tracer = stretch.tracer;
  return stretch;
}

void book(Thread& thread, const Frame& top, const Stretch& stretch) {
  credit(top.pool, top.anchor, static_cast<int64_t>(stretch.length));
  node_at(top.pool).tracer += stretch.tracer;
  if (stretch.off_cpu == 0) return;
  const uint32_t owner = top.node != 0 && !is_transparent(node_at(top.node)) ? top.node : top.pool;
  const uint64_t off_cpu = move_from_pool(top, stretch.off_cpu), waited = std::min(stretch.waited, off_cpu);
  node_at(owner).off_cpu += off_cpu;
  node_at(owner).waited += waited;
  // Going to sleep and waking take some CPU time too. Beyond that, the thread has worked after its wait.
  const uint64_t duration = std::min(off_cpu + g_long_stretch, stretch.length - stretch.tracer);
  if (waited != 0 && duration != 0)
    add_wait(thread, {stretch.start, duration, std::min(waited, duration), owner,
                      stretch.kind != WaitKind::kNone ? stretch.kind : WaitKind::kOther});
}

uint64_t book_stretch(Thread& thread, const Frame& top) {
  uint64_t& last_activity = lane_of(thread).lane->last_activity;
  if (const uint64_t length = g_clock.now() - last_activity; length <= g_long_stretch) {
    last_activity += length;
    credit(top.pool, top.anchor, static_cast<int64_t>(length));
  } else {
    book(thread, top, measure_stretch(thread));
  }
  return last_activity;
}

void book_tick(Thread& thread) {
  Lane& lane = *lane_of(thread).lane;
  Ledger& ledger = lane_of(thread).ledger;
  const uint64_t tick = *thread.tick_word;
  const bool has_ticked = std::exchange(ledger.tick, tick) != tick;
  if (!has_ticked && g_clock.now() - lane.last_activity < ticks_in(kShortestWaitNs)) {
    lane.blocking = WaitKind::kNone;
    return;
  }
  place_frames(thread, Claim::kTime);
  const Stretch stretch = measure_stretch(thread);
  book(thread, *thread.top, stretch);
  // A tick that came while the thread slept says nothing of where it ran before.
  const uint64_t running = excess(stretch.length, stretch.off_cpu + stretch.tracer);
  const uint64_t sample =
      std::min(ledger.unsampled, has_ticked && stretch.waited == 0 ? UINT64_MAX : running);
  book_sample(thread, sample, stretch.off_cpu);
  if (has_ticked) judge_guesses(ledger, stretch);
  ledger.has_ticked |= has_ticked;
}

void book_without_tick(Thread& thread) {
  Ledger& ledger = lane_of(thread).ledger;
  if (ledger.has_ticked) return;
  const Stretch stretch = measure_stretch(thread);
  book(thread, *thread.top, stretch);
  const uint64_t own = excess(stretch.start, std::max(thread.top->start(), ledger.sampled_until));
  book_sample(thread, std::min(ledger.unsampled, own), stretch.off_cpu);
}

void expect_wait(Thread& thread, WaitKind kind) {
  place_frames(thread, Claim::kCall);
  book_stretch(thread, *thread.top);
  lane_of(thread).lane->blocking = kind;
  thread.look_at_next_event();
}

}  // namespace xraykit::runtime
