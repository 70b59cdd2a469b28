#include "explain/thread_order.h"

#include <fmt/format.h>

namespace xraykit {
namespace {

using Event = RunFacts::Event;

// An event's moment in each run, failing ones first. Zero where it did not happen.
struct Track {
  Event event;
  std::vector<uint64_t> moments;
  uint64_t calls = 0;
};

// Pairs are many, so only the events of the least called functions are tried. Those are the deliberate steps.
std::vector<Track> tracks_of(const Evidence& evidence) {
  constexpr size_t kMostTracks = 1200;
  const size_t runs = evidence.failing.size() + evidence.passing.size();
  std::map<Event, Track> by_event;
  for (size_t index = 0; index < runs; ++index) {
    const bool has_failed = index < evidence.failing.size();
    const RunFacts& run =
        has_failed ? evidence.failing[index] : evidence.passing[index - evidence.failing.size()];
    for (const auto& [event, moment] : run.events) {
      if (!has_failed && !by_event.contains(event)) continue;
      Track& track = by_event.try_emplace(event, Track{event, std::vector<uint64_t>(runs)}).first->second;
      track.moments[index] = moment;
      track.calls = std::max(track.calls, run.reached.at(event.function).calls);
    }
  }
  std::vector<Track> tracks;
  for (auto& [event, track] : by_event)
    if (static_cast<size_t>(std::ranges::count(track.moments, 0)) <= runs / 4)
      tracks.push_back(std::move(track));
  std::ranges::stable_sort(tracks, {}, &Track::calls);
  tracks.resize(std::min(tracks.size(), kMostTracks));
  return tracks;
}

struct Pair {
  const Track *before, *after;
  Difference counts;
  uint64_t distance = 0;  // Between the two, summed over the runs.

  bool has_start_of_thread() const {
    return before->event.function == before->event.role.start ||
           after->event.function == after->event.role.start;
  }
};

Pair compare(const Track& before, const Track& after, const Evidence& evidence) {
  Pair pair = {&before, &after};
  for (size_t run = 0; run < before.moments.size(); ++run) {
    const uint64_t a = before.moments[run], b = after.moments[run];
    const bool has_failed = run < evidence.failing.size();
    // A passing run speaks against the pair unless it shows the other order.
    if (a == 0 || b == 0) {
      pair.counts.in_passing += has_failed ? 0 : 1;
      continue;
    }
    pair.distance += std::max(a, b) - std::min(a, b);
    if (a < b && !has_failed) ++pair.counts.in_passing;
    if (a < b && has_failed && a < evidence.failing[run].failed_at) ++pair.counts.in_failing;
  }
  return pair;
}

std::string event_text(const Event& event, const Evidence& evidence) {
  const auto& [start, number, is_main] = event.role;
  const std::string thread = is_main ? "the main thread"
                                     : "the thread of " + evidence.name(start) +
                                           (number != 0 ? fmt::format(" #{}", number + 1) : "");
  return fmt::format("the {} {} (on {})", event.is_last ? "last" : "first", evidence.name(event.function),
                     thread);
}

}  // namespace

std::vector<Difference> find_changes_of_order(const Evidence& evidence) {
  const std::vector<Track> tracks = tracks_of(evidence);
  std::vector<Pair> pairs;
  for (const Track& before : tracks)
    for (const Track& after : tracks)
      if (before.event.role != after.event.role)
        if (Pair pair = compare(before, after, evidence); evidence.separates_well(pair.counts))
          pairs.push_back(std::move(pair));
  // Whatever lies around the two calls that race separates just as well. They themselves are closest
  // together.
  std::ranges::sort(pairs, {}, [&](const Pair& pair) {
    return std::tuple(-evidence.separation(pair.counts), pair.has_start_of_thread(), pair.distance,
                      pair.before, pair.after);
  });

  std::vector<Difference> differences;
  std::set<const Track*> used;
  const auto add = [&](const Pair& pair) {
    const Event &before = pair.before->event, &after = pair.after->event;
    used.insert({pair.before, pair.after});
    differences.push_back(
        {"order",
         event_text(before, evidence) + " came before " + event_text(after, evidence),
         {evidence.functions[before.function].name, evidence.functions[after.function].name},
         pair.counts.in_failing,
         pair.counts.in_passing});
  };
  for (const Pair& pair : pairs)
    if (!used.contains(pair.before) && !used.contains(pair.after)) add(pair);
  // Of a thread's neighbouring calls, such as a read and a write, chance decides which was the closer.
  for (const Pair& pair : pairs)
    if (used.contains(pair.before) != used.contains(pair.after) && !pair.has_start_of_thread()) add(pair);
  return differences;
}

}  // namespace xraykit
