#include "read/recording/thread_state.h"

#include <algorithm>

#include "read/recording/bookings.h"
#include "read/recording/time_base.h"

namespace xraykit::recording {
namespace {

using Activity = ThreadState::Activity;

// Several of the watcher's rounds, so that a longer stretch has been seen from outside.
constexpr uint64_t kLongEnoughNs = 100'000'000;

// A loop goes on for as long as the innermost call that is not one of its short callees.
uint64_t time_in_loop(const Thread& thread) {
  for (size_t depth = thread.open_stack.size(); depth-- > 0;)
    if (thread.open_stack[depth].duration >= kLongEnoughNs) return thread.open_stack[depth].duration;
  return 0;
}

// The kind of short wait that it has kept coming back to, if those took most of its latest time.
std::optional<xraykit::WaitKind> polled_wait(const Thread& thread, uint64_t end) {
  constexpr uint64_t kWindowNs = 10 * kLongEnoughNs;
  constexpr size_t kFewestWaits = 3;
  const uint64_t since = end - std::min({end, kWindowNs, time_in_loop(thread)});
  size_t count = 0;
  uint64_t waited = 0;
  xraykit::WaitKind kind = xraykit::WaitKind::kOther;
  for (const xraykit::Wait& wait : thread.waits) {
    if (wait.start < since || wait.duration == 0) continue;
    ++count;
    waited += wait.duration;
    kind = wait.kind;
  }
  return count >= kFewestWaits && waited > (end - since) / 2 ? std::optional(kind) : std::nullopt;
}

void add_awaited(ThreadState& state, const Lane& lane, const Contents& contents, const CallLines& lines) {
  const bool joins = lane.blocking == formats::recording::WaitKind::kJoin;
  if (!joins) state.lock = lines.variable_at(lane.awaited);
  state.awaited_tid = static_cast<uint32_t>(lane.holder_tid);
  for (const auto& [offset, other] : contents.lanes) {
    if (joins && other.lane.handle == lane.awaited && other.lane.end == 0) state.awaited_tid = other.lane.tid;
    if (!joins && other.lane.tid == lane.holder_tid && other.lane.end != 0) state.awaited_has_ended = true;
  }
}

}  // namespace

void add_state(Thread& thread, const Lane& lane, const Contents& contents, const CallLines& lines,
               uint64_t end) {
  const uint64_t quiet_since = TimeBase(contents.header).moment(lane.last_activity);
  const uint64_t quiet = end - std::min(end, quiet_since);
  const bool has_called_blocker = lane.blocking != formats::recording::WaitKind::kNone;
  const bool was_seen = lane.sighting.tid == lane.tid && lane.sighting.at_ns > quiet_since;
  const xraykit::Wait& last = thread.waits.back();
  const bool is_blocked = was_seen ? last.duration > quiet / 2 : has_called_blocker;

  ThreadState& state = thread.state;
  if (is_blocked && has_called_blocker)
    thread.open_stack.back().call_line = lines.find(thread.open_stack.back().function, lane.blocked_from);
  if (const auto polled = polled_wait(thread, end)) {
    state = {Activity::kPolling, time_in_loop(thread), *polled};
  } else if (is_blocked) {
    state = {Activity::kBlocked, quiet, has_called_blocker ? kind_of(lane.blocking) : last.kind};
    if (has_called_blocker && lane.awaited != 0) add_awaited(state, lane, contents, lines);
  } else if (was_seen || quiet < kLongEnoughNs) {
    state = {Activity::kRunning, time_in_loop(thread)};
  }
}

}  // namespace xraykit::recording
