#include "analysis/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "support/text.h"

namespace xraykit {
namespace {

uint64_t saturating_add(uint64_t a, uint64_t b) { return a + std::min(b, UINT64_MAX - a); }

}  // namespace

TimelineFilter::TimelineFilter(const TimelineLimits& limits, uint64_t ticks_per_second, uint64_t run_start)
    : limits_(limits) {
  limits_.granularity = to_ticks(limits.granularity, ticks_per_second);
  limits_.from = limits.from == 0 ? 0 : saturating_add(run_start, to_ticks(limits.from, ticks_per_second));
  if (limits.to != UINT64_MAX) limits_.to = saturating_add(run_start, to_ticks(limits.to, ticks_per_second));
}

void TimelineFilter::add(uint32_t thread, Span span, uint64_t order) {
  const uint64_t start = std::max(span.start, limits_.from);
  const uint64_t end = std::min(saturating_add(span.start, span.duration), limits_.to);
  if (span.duration < limits_.granularity || end < start) return;
  span.start = start;
  span.duration = end - start;
  if (span.depth >= limits_.max_depth) {
    ++too_deep_;
  } else if (span.duration < longest_dropped_) {
    ++over_budget_;
  } else {
    spans_.push_back({span, order, thread});
    if (spans_.size() / 2 > limits_.max_events) keep_longest(limits_.max_events);
  }
}

void TimelineFilter::add(uint32_t thread, const Mark& mark) {
  if (mark.time < limits_.from || mark.time > limits_.to) return;
  if (marks_.size() < limits_.max_events / 4)
    marks_.emplace_back(thread, mark);
  else
    ++dropped_marks_;
}

bool TimelineFilter::outranks(const Kept& a, const Kept& b) {
  return std::tie(b.span.duration, a.span.depth, a.order) < std::tie(a.span.duration, b.span.depth, b.order);
}

void TimelineFilter::keep_longest(uint64_t count) {
  if (spans_.size() <= count) return;
  std::ranges::nth_element(spans_, spans_.begin() + static_cast<ptrdiff_t>(count), outranks);
  longest_dropped_ = spans_[count].span.duration;
  over_budget_ += spans_.size() - count;
  spans_.resize(count);
}

std::vector<Timeline> TimelineFilter::finish(size_t threads, Notes& notes) {
  keep_longest(limits_.max_events - marks_.size());
  if (!std::ranges::is_sorted(spans_, {}, &Kept::order)) std::ranges::sort(spans_, {}, &Kept::order);
  std::vector<Timeline> timelines(threads);
  for (const Kept& kept : std::exchange(spans_, {})) timelines[kept.thread].spans.push_back(kept.span);
  for (auto& [thread, mark] : marks_) timelines[thread].marks.push_back(std::move(mark));

  if (over_budget_ != 0)
    notes.add({"timeline_budget",
               "of the shortest calls are left out of the timeline, to fit its budget of events",
               over_budget_});
  if (dropped_marks_ != 0)
    notes.add({"timeline_marks", "later marks are left out of the timeline, to fit its budget of events",
               dropped_marks_});
  if (too_deep_ != 0)
    notes.add(
        {"timeline_depth",
         fmt::format("calls more than {} deep are left out of the timeline", human_count(limits_.max_depth)),
         too_deep_});
  return timelines;
}

uint64_t run_start(const Profile& profile) {
  uint64_t start = UINT64_MAX;
  for (const Process& process : profile.processes)
    if (process.start != 0 || process.end != 0) start = std::min(start, process.start);
  for (const Thread& thread : profile.threads) {
    if (!thread.timeline.empty()) start = std::min(start, thread.timeline.front().start);
    for (const Mark& mark : thread.marks) start = std::min(start, mark.time);
  }
  return start == UINT64_MAX ? 0 : start;
}

std::vector<Timeline> select_timelines(const Profile& profile, const TimelineLimits& limits, Notes& notes) {
  TimelineFilter filter(limits, profile.ticks_per_second, run_start(profile));
  uint64_t order = 0;
  for (uint32_t thread = 0; thread < profile.threads.size(); ++thread) {
    for (const Span& span : profile.threads[thread].timeline) filter.add(thread, span, order++);
    for (const Mark& mark : profile.threads[thread].marks) filter.add(thread, mark);
  }
  return filter.finish(profile.threads.size(), notes);
}

void set_timelines(Profile& profile, std::vector<Timeline> timelines) {
  for (size_t thread = 0; thread < timelines.size(); ++thread) {
    profile.threads[thread].timeline = std::move(timelines[thread].spans);
    profile.threads[thread].marks = std::move(timelines[thread].marks);
  }
}

void limit_timelines(Profile& profile, const TimelineLimits& limits) {
  if (limits != TimelineLimits{}) set_timelines(profile, select_timelines(profile, limits, profile.notes));
}

}  // namespace xraykit
