#include "analysis/holdups.h"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_set>

namespace xraykit {
namespace {

// The kernel does not say who woke a thread, so it is taken to be one that ran just then. On a busy machine
// the woken one may get its turn several milliseconds later.
constexpr uint64_t kLongestWakeUp = 10'000'000, kUsualWakeUp = 200'000;

struct Waker {
  size_t thread = 0;
  uint64_t until = 0;  // It ran up to here.
};

// A thread starts to run, or stops, at the end or the start of a wait or of its life.
struct Turn {
  uint64_t time;
  bool runs;
  size_t thread;
  size_t wait;  // That ends here, if the thread has one of this number.
};

std::vector<Turn> turns_of(const std::vector<Thread>& threads) {
  std::vector<Turn> turns;
  for (size_t id = 0; id < threads.size(); ++id) {
    const Thread& thread = threads[id];
    if (thread.end <= thread.start) continue;
    turns.push_back({thread.start, true, id, SIZE_MAX});
    for (size_t wait = 0; wait < thread.waits.size(); ++wait) {
      turns.push_back({thread.waits[wait].start, false, id, SIZE_MAX});
      turns.push_back({thread.waits[wait].end(), true, id, wait});
    }
    turns.push_back({thread.end, false, id, SIZE_MAX});
  }
  std::ranges::stable_sort(turns, {}, &Turn::time);
  return turns;
}

// Goes through the turns in order, and knows who is running and who was last.
class WakerSearch {
 public:
  explicit WakerSearch(const Profile& profile) : profile_(profile), states_(profile.threads.size()) {}

  void take(const Turn& turn) {
    State& state = states_[turn.thread];
    const Thread& thread = profile_.threads[turn.thread];
    const bool was_running = running_.erase({state.since, turn.thread}) != 0;
    if (turn.runs && turn.time < thread.end) {
      state = {turn.time,
               turn.wait < thread.waits.size() && thread.waits[turn.wait].kind == WaitKind::kSleep};
      running_.emplace(turn.time, turn.thread);
    } else if (was_running) {
      stopped_ = {turn.thread, turn.time};
    }
    // A process's idle threads end with it, and nobody waits for them.
    if (turn.time == thread.end && (was_running || thread.tid == profile_.processes[thread.process].pid))
      ended_ = {turn.thread, turn.time};
  }

  std::optional<Waker> waker_of(size_t thread, const Wait& wait) const {
    const auto is_within = [&](const std::optional<Waker>& other) {
      return other && other->thread != thread && other->until > wait.start;
    };
    if (wait.kind == WaitKind::kSleep || wait.kind == WaitKind::kVacant) return std::nullopt;
    const bool awaits_an_end = wait.kind == WaitKind::kJoin || wait.kind == WaitKind::kChild;
    if (awaits_an_end && is_within(ended_)) return ended_;
    if (wait.kind == WaitKind::kChild) return std::nullopt;  // It was not traced.
    const uint64_t ago = is_within(stopped_) ? wait.end() - stopped_->until : UINT64_MAX;
    if (!running_.empty() && ago > kUsualWakeUp) return Waker{running_.rbegin()->second, wait.end()};
    // A thread that polls, with a sleep in between, has always run a moment ago.
    if (ago <= kUsualWakeUp || (ago <= kLongestWakeUp && !states_[stopped_->thread].woke_from_sleep))
      return stopped_;
    return std::nullopt;
  }

 private:
  struct State {
    uint64_t since = 0;
    bool woke_from_sleep = false;
  };

  const Profile& profile_;
  std::vector<State> states_;
  std::set<std::pair<uint64_t, size_t>> running_;  // By when each began to.
  std::optional<Waker> stopped_, ended_;
};

class HoldupSearch {
 public:
  explicit HoldupSearch(Profile& profile) : profile_(profile), wakers_(profile.threads.size()) {
    WakerSearch search(profile);
    for (const Turn& turn : turns_of(profile.threads)) {
      const std::vector<Wait>& waits = profile.threads[turn.thread].waits;
      if (turn.wait < waits.size())
        wakers_[turn.thread].push_back(search.waker_of(turn.thread, waits[turn.wait]));
      search.take(turn);
    }
  }

  // Of the processes that no traced one started, the latest leads: a script starts a server, then its client.
  void follow_leads() {
    std::unordered_set<uint32_t> pids;
    for (const Process& process : profile_.processes) pids.insert(process.pid);
    std::vector<std::tuple<uint64_t, bool, size_t>> changes;
    for (size_t id = 0; id < profile_.threads.size(); ++id) {
      const Thread& thread = profile_.threads[id];
      if (thread.end <= thread.start) continue;
      changes.emplace_back(thread.start, true, id);
      changes.emplace_back(thread.end, false, id);
    }
    std::ranges::sort(changes);
    const auto rank_of = [&](size_t id) {
      const Thread& thread = profile_.threads[id];
      const Process& process = profile_.processes[thread.process];
      return std::tuple(!pids.contains(process.parent_pid), thread.tid == process.pid, thread.start, id);
    };
    std::set<decltype(rank_of(0))> alive;
    const auto lead = [&] { return alive.empty() ? SIZE_MAX : std::get<3>(*alive.rbegin()); };
    uint64_t since = 0;
    for (const auto& [time, starts, id] : changes) {
      const size_t before = lead();
      starts ? static_cast<void>(alive.insert(rank_of(id))) : static_cast<void>(alive.erase(rank_of(id)));
      if (lead() == before) continue;
      if (before != SIZE_MAX) {
        pid_ = profile_.processes[profile_.threads[before].process].pid;
        follow(before, since, time, 0);
      }
      since = time;
    }
  }

 private:
  void follow(size_t id, uint64_t from, uint64_t to, unsigned handovers) {
    constexpr unsigned kMostHandovers = 16;  // Guesses may go round in a circle.
    const std::vector<Wait>& waits = profile_.threads[id].waits;
    for (auto wait = std::ranges::upper_bound(waits, from, {}, &Wait::end);
         wait != waits.end() && wait->start < to; ++wait) {
      const uint64_t start = std::max(from, wait->start), end = std::min(to, wait->end());
      const std::optional<Waker>& waker = wakers_[id][static_cast<size_t>(wait - waits.begin())];
      if (!waker || handovers == kMostHandovers) {
        add(*wait, start, end);
        continue;
      }
      const uint64_t since = std::clamp(first_turn(waker->thread, waker->until), start, end);
      const uint64_t until = std::clamp(waker->until, since, end);
      add(*wait, start, since);
      follow(waker->thread, since, until, handovers + 1);
      add(*wait, until, end);
    }
  }

  // When the thread began that had this one's place at `time`.
  uint64_t first_turn(size_t id, uint64_t time) {
    const Thread& thread = profile_.threads[id];
    const auto [known, is_new] = arrivals_.try_emplace(id, std::vector{thread.start});
    for (size_t i = 0; is_new && i < thread.waits.size(); ++i)
      if (thread.waits[i].kind == WaitKind::kVacant) known.value().push_back(thread.waits[i].end());
    const auto later = std::ranges::upper_bound(known->second, time);
    return later == known->second.begin() ? thread.start : *std::prev(later);
  }

  void add(const Wait& wait, uint64_t start, uint64_t end) {
    end = std::min(end, wait.end() - std::min(wait.queued, wait.duration));
    if (end > start && wait.kind < WaitKind::kVacant)
      profile_.holdups.push_back({start, end - start, wait.function, wait.kind, pid_});
  }

  Profile& profile_;
  std::vector<std::vector<std::optional<Waker>>> wakers_;  // By thread and wait.
  tsl::robin_map<size_t, std::vector<uint64_t>> arrivals_;
  uint32_t pid_ = 0;
};

// A recording that is short of room adds short waits to earlier ones, which then overlap the next.
void put_in_a_row(Thread& thread) {
  std::ranges::stable_sort(thread.waits, {}, &Wait::start);
  uint64_t free_from = thread.start;
  for (Wait& wait : thread.waits) {
    wait.start = std::min(std::max(wait.start, free_from), thread.end);
    wait.duration = std::min(wait.duration, thread.end - wait.start);
    free_from = wait.end();
  }
  std::erase_if(thread.waits, [](const Wait& wait) { return wait.duration == 0; });
}

}  // namespace

void find_holdups(Profile& profile) {
  for (Thread& thread : profile.threads) put_in_a_row(thread);
  HoldupSearch(profile).follow_leads();
  for (Thread& thread : profile.threads) thread.waits = {};
}

}  // namespace xraykit
