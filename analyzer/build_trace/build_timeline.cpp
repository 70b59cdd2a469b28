#include "build_trace/build_timeline.h"

#include <algorithm>

#include "analysis/timeline.h"
#include "model/clock.h"
#include "support/text.h"

namespace xraykit {
namespace {

constexpr uint32_t kPid = 1;
constexpr size_t kLongestDetail = 2000;
constexpr uint64_t kTextBytesPerSpan = 160;  // On average.
constexpr uint64_t kSpareSpans = 1000;       // So that a small budget is not fitted at every span.
constexpr uint64_t kLongestPause = 5 * kNanosecondsPerSecond;
constexpr std::string_view kVerbs[] = {"Compile", "Link", "Run"};  // By BuildJob::Kind.

struct Placed {
  size_t job;
  uint32_t lane;       // From 1.
  uint64_t start;      // From the beginning of the timeline.
  uint64_t pause = 0;  // The idle time that was cut out just before it.
};

// Puts each job on the first free lane. After incremental builds the jobs are hours apart, so long pauses
// are cut out.
std::vector<Placed> place_jobs(std::span<const BuildJob> jobs, std::span<const std::string> labels) {
  std::vector<Placed> placed;
  for (size_t job = 0; job < jobs.size(); ++job)
    if (!labels[job].empty()) placed.push_back({job, 0, jobs[job].start});
  std::ranges::stable_sort(placed, {}, &Placed::start);
  std::vector<uint64_t> busy_until;
  uint64_t origin = placed.empty() ? 0 : placed.front().start, latest_end = 0;
  for (Placed& each : placed) {
    if (each.start - origin > latest_end + kLongestPause) each.pause = each.start - origin - latest_end;
    origin += each.pause;
    each.start -= origin;
    const auto free = std::ranges::find_if(busy_until, [&](uint64_t end) { return end <= each.start; });
    each.lane = static_cast<uint32_t>(free - busy_until.begin()) + 1;
    uint64_t& end = free != busy_until.end() ? *free : busy_until.emplace_back();
    end = each.start + jobs[each.job].duration;
    latest_end = std::max(latest_end, end);
  }
  return placed;
}

}  // namespace

BuildTimeline::BuildTimeline(size_t jobs, uint64_t granularity_ns, uint64_t most_spans)
    : granularity_(granularity_ns),
      most_spans_(std::min<uint64_t>(most_spans - std::min<uint64_t>(jobs, most_spans), UINT32_MAX)),
      shortest_(granularity_ns) {
  // Untouched, this costs nothing, whereas growing would hold two copies.
  text_.reserve(2 * std::min(most_bytes(), kViewerLimits.max_events * kTextBytesPerSpan));
}

void BuildTimeline::add(size_t index, const BuildJob& job, const TraceFile& trace) {
  // Ninja's clock is known only to a few milliseconds, so the trace is pushed inside its step.
  const uint64_t late = trace.beginning_unix_ns - std::min(trace.beginning_unix_ns, job.start);
  const auto offset = static_cast<int64_t>(std::min(late, job.duration - trace.length()));
  const std::lock_guard lock(mutex_);
  for (size_t i = 0; i < trace.spans.size(); ++i) {
    const TraceFile::Event& span = trace.spans[i];
    if (static_cast<uint64_t>(span.end - span.start) < shortest_ || span.start < 0) continue;
    Interval interval = trace.interval(i);
    interval.start += offset;
    interval.end += offset;
    const std::string_view name = trace.names[span.name], detail = trace.detail(span);
    const size_t at = text_.size();
    text_.append(name).append(
        detail.size() <= kLongestDetail ? detail : std::string_view(ellipsized(detail, kLongestDetail)));
    spans_.push_back(
        {interval, index, at, static_cast<uint32_t>(name.size()), static_cast<uint32_t>(text_.size() - at)});
    if (spans_.size() > (most_spans_ + kSpareSpans) * 3 / 2 || text_.size() > most_bytes() * 3 / 2)
      fit_budget();
  }
}

uint64_t BuildTimeline::most_bytes() const { return (most_spans_ + kSpareSpans) * kTextBytesPerSpan; }

// Spans of one length stay or go together, so the result does not depend on the order of the traces.
void BuildTimeline::fit_budget() {
  if (spans_.size() <= most_spans_ && text_.size() <= most_bytes()) return;
  std::vector<std::pair<uint64_t, uint32_t>> lengths_and_sizes;
  lengths_and_sizes.reserve(spans_.size());
  for (const Kept& kept : spans_) lengths_and_sizes.emplace_back(kept.interval.length(), kept.text_size);
  std::ranges::sort(lengths_and_sizes, std::greater(), [](const auto& pair) { return pair.first; });
  uint64_t count = 0, bytes = 0;
  for (const auto& [length, size] : lengths_and_sizes) {
    if (++count <= most_spans_ && (bytes += size) <= most_bytes()) continue;
    shortest_ = length + 1;
    break;
  }
  std::erase_if(spans_, [&](const Kept& kept) { return kept.interval.length() < shortest_; });
  size_t used = 0;
  for (Kept& kept : spans_) {
    std::char_traits<char>::move(text_.data() + used, text_.data() + kept.text_at, kept.text_size);
    kept.text_at = used;
    used += kept.text_size;
  }
  text_.resize(used);
}

void BuildTimeline::write_spans(size_t job, TimeTraceWriter::Track lane, uint64_t start,
                                TimeTraceWriter& writer) const {
  std::vector<Interval> intervals;
  for (auto kept = std::ranges::lower_bound(spans_, job, {}, &Kept::job);
       kept != spans_.end() && kept->job == job; ++kept)
    intervals.emplace_back(kept->interval).item = static_cast<uint32_t>(kept - spans_.begin());
  nest(intervals);
  for (const Interval& each : intervals) {
    const Kept& kept = spans_[each.item];
    const std::string_view text(text_.data() + kept.text_at, kept.text_size);
    writer.span(lane, each.depth + 1, start + static_cast<uint64_t>(each.start),
                start + static_cast<uint64_t>(each.end), text.substr(0, kept.name_size),
                text.substr(kept.name_size));
  }
}

Notes BuildTimeline::write(std::span<const BuildJob> jobs, std::span<const std::string> labels,
                           std::span<const NameTotal> totals, Output& output) {
  fit_budget();
  std::ranges::sort(spans_, {}, &Kept::job);
  const std::vector<Placed> placed = place_jobs(jobs, labels);
  TimeTraceWriter writer(output);
  uint32_t lanes = 0;
  for (const auto& [index, lane, start, pause] : placed) {
    const std::string name =
        fmt::format("{} {}", kVerbs[static_cast<size_t>(jobs[index].kind)], labels[index]);
    if (pause != 0)
      writer.instant({kPid, lane}, start, fmt::format("{} idle, cut out", human_duration(pause)));
    writer.span({kPid, lane}, 0, start, start + jobs[index].duration, name, labels[index]);
    write_spans(index, {kPid, lane}, start, writer);
    writer.close_spans(0);
    lanes = std::max(lanes, lane);
  }
  writer.totals({kPid, lanes + 1}, totals);
  writer.process_name({kPid, 1}, "build");
  for (uint32_t lane = 1; lane <= lanes; ++lane)
    writer.thread_name({kPid, lane}, fmt::format("job {}", lane));
  writer.finish(placed.empty() ? 0 : jobs[placed.front().job].start);

  Notes notes;
  if (shortest_ > granularity_)
    notes.add(
        {"timeline_budget", fmt::format("the timeline leaves out spans under {}, so that viewers can open "
                                        "it; raise --budget to keep more",
                                        human_duration(shortest_))});
  return notes;
}

}  // namespace xraykit
