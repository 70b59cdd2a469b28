// Chooses which calls a timeline shows.
#pragma once

#include <cstdint>
#include <vector>

#include "model/profile.h"

namespace xraykit {

// Times are nanoseconds. The defaults keep everything.
struct TimelineLimits {
  uint64_t granularity = 0;  // Shorter calls are dropped.
  uint64_t from = 0;         // A window, counted from the start of the run. Calls are clipped to it.
  uint64_t to = UINT64_MAX;
  uint64_t max_events = UINT64_MAX;  // Calls and marks, over all threads. The shortest calls go first.
  uint32_t max_depth = UINT32_MAX;

  bool operator==(const TimelineLimits&) const = default;
};

// What every trace viewer copes with.
inline constexpr TimelineLimits kViewerLimits = {.max_events = 250'000, .max_depth = 511};

struct Timeline {
  std::vector<Span> spans;
  std::vector<Mark> marks;
};

// Keeps the calls and marks that are within the limits, in memory bounded by max_events.
// A kept call's ancestors are kept, as they are no shorter and less deep.
class TimelineFilter {
 public:
  TimelineFilter(const TimelineLimits& limits, uint64_t ticks_per_second, uint64_t run_start);

  // Calls may come in any order; `order` says where each belongs in its thread's timeline.
  void add(uint32_t thread, Span span, uint64_t order);
  void add(uint32_t thread, const Mark& mark);
  // By thread. Says in `notes` what the two caps left out.
  std::vector<Timeline> finish(size_t threads, Notes& notes);

 private:
  struct Kept {
    Span span;
    uint64_t order;
    uint32_t thread;
  };

  static bool outranks(const Kept& a, const Kept& b);
  void keep_longest(uint64_t count);

  TimelineLimits limits_;  // In ticks, with the window on the profile's clock.
  std::vector<Kept> spans_;
  std::vector<std::pair<uint32_t, Mark>> marks_;
  uint64_t longest_dropped_ = 0;
  uint64_t over_budget_ = 0, too_deep_ = 0, dropped_marks_ = 0;
};

// The earliest moment in a profile.
uint64_t run_start(const Profile& profile);

// By thread, what `limits` leave of a profile's timelines.
std::vector<Timeline> select_timelines(const Profile& profile, const TimelineLimits& limits, Notes& notes);

void set_timelines(Profile& profile, std::vector<Timeline> timelines);

// Selects, in place.
void limit_timelines(Profile& profile, const TimelineLimits& limits);

}  // namespace xraykit
