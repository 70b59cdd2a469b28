#include "write/time_trace.h"

#include <algorithm>
#include <cstdlib>

#include "analysis/timeline.h"
#include "formats/quantity.h"
#include "formats/time_trace.h"
#include "support/error.h"
#include "support/text.h"
#include "write/unique_ids.h"

namespace xraykit {
namespace {

uint64_t microseconds(uint64_t nanoseconds) { return nanoseconds / formats::kNanosecondsPerMicrosecond; }

uint64_t unix_time_of(const Profile& profile, uint64_t earliest) {
  for (const Process& process : profile.processes)
    if (process.unix_start_ns != 0 && process.start >= earliest)
      return process.unix_start_ns - to_nanoseconds(process.start - earliest, profile.ticks_per_second);
  return 0;
}

}  // namespace

uint64_t granularity_from_environment() {
  const char* text = std::getenv("XRAYKIT_TIME_TRACE_GRANULARITY");
  if (!text || !*text) return formats::kDefaultGranularityNs;
  if (const std::optional<uint64_t> value = formats::parse_duration(text)) return *value;
  throw Error(
      "XRAYKIT_TIME_TRACE_GRANULARITY='{}' is not a duration; give microseconds (500) or add a unit "
      "(2ms)",
      printable(text));
}

TimeTraceWriter::TimeTraceWriter(Output& output) : json_(output) {
  json_.begin_object();
  json_.key("traceEvents").begin_array();
}

void TimeTraceWriter::close_spans(uint32_t depth) {
  // Rounding both ends keeps spans nested.
  const auto extent = [](const OpenSpan& span) {
    return std::pair(microseconds(span.start), microseconds(span.end));
  };
  for (; open_.size() > depth; open_.pop_back()) {
    const OpenSpan& span = open_.back();
    const auto [start, end] = extent(span);
    JsonWriter event;
    event.begin_object();
    event.members("pid", span.track.pid, "tid", span.track.tid, "ph", "X", "ts", start, "dur", end - start,
                  "name", span.name);
    if (!span.detail.empty()) event.key("args").object("detail", span.detail);
    event.end_object();
    const JsonText events = {std::move(event).take().text + span.twins};
    if (open_.size() > 1 && extent(open_.end()[-2]) == extent(span))
      open_.end()[-2].twins += ',' + events.text;
    else
      json_.value(events);
  }
}

void TimeTraceWriter::span(Track track, uint32_t depth, uint64_t start, uint64_t end, std::string_view name,
                           std::string_view detail) {
  if (depth >= kViewerLimits.max_depth) return;
  close_spans(depth);
  open_.push_back({track, start, end, name, detail});
}

void TimeTraceWriter::instant(Track track, uint64_t time, std::string_view name) {
  close_spans(0);
  json_.object("pid", track.pid, "tid", track.tid, "ph", "i", "ts", microseconds(time), "name", name);
}

void TimeTraceWriter::totals(Track first, std::span<const NameTotal> totals) {
  close_spans(0);
  for (const NameTotal& row : totals) {
    const uint64_t total = microseconds(row.total_ns);
    json_.begin_object();
    json_.members("pid", first.pid, "tid", first.tid++, "ph", "X", "ts", 0, "dur", total);
    json_.members("name", std::string(formats::kTotalPrefix) + row.name);
    json_.key("args").begin_object();
    json_.members("count", row.count, "avg ms", total / std::max<uint64_t>(row.count, 1) / 1000);
    if (row.nested != 0) json_.members("nested", row.nested);
    json_.end_object();
    json_.end_object();
  }
}

void TimeTraceWriter::metadata(Track track, std::string_view kind, const JsonText& arguments) {
  json_.object("pid", track.pid, "tid", track.tid, "cat", "", "ph", "M", "ts", 0, "name", kind, "args",
               arguments);
}

void TimeTraceWriter::process_name(Track track, std::string_view name) {
  metadata(track, "process_name",
           json_object("name", name, formats::kProducerKey, "xraykit", formats::kTiesKey, "parents first"));
}

void TimeTraceWriter::thread_name(Track track, std::string_view name) {
  metadata(track, "thread_name", json_object("name", name));
}

void TimeTraceWriter::finish(uint64_t beginning_unix_ns) {
  json_.end_array();
  json_.members("beginningOfTime", microseconds(beginning_unix_ns));
  json_.end_object();
  json_.finish();
}

size_t write_time_trace(const Profile& profile, uint64_t granularity_ns, Output& output, size_t most_totals) {
  const uint64_t earliest = run_start(profile);
  const auto since_start = [&](uint64_t moment) {
    return to_nanoseconds(moment - earliest, profile.ticks_per_second);
  };
  UniqueIds process_ids;
  std::vector<uint32_t> pids;
  for (const Process& process : profile.processes) pids.push_back(process_ids.take(process.pid));
  std::vector<UniqueIds> thread_ids(pids.size());
  std::vector<TimeTraceWriter::Track> tracks;
  uint32_t spare_tid = 1;
  for (const Thread& thread : profile.threads) {
    tracks.push_back({pids[thread.process], thread_ids[thread.process].take(thread.tid)});
    spare_tid = std::max(spare_tid, tracks.back().tid + 1);
  }

  TimeTraceWriter writer(output);
  for (size_t index = 0; index < tracks.size(); ++index) {
    const Thread& thread = profile.threads[index];
    for (const Span& span : thread.timeline) {
      if (to_nanoseconds(span.duration, profile.ticks_per_second) < granularity_ns) continue;
      writer.span(tracks[index], span.depth, since_start(span.start), since_start(span.start + span.duration),
                  profile.functions[span.function].name, thread.detail_of(span));
    }
    for (const Mark& mark : thread.marks) writer.instant(tracks[index], since_start(mark.time), mark.name);
  }
  const std::vector<NameTotal> totals = totals_by_name(profile);
  const size_t kept = std::min(totals.size(), most_totals);
  writer.totals({pids.empty() ? 1 : pids.front(), spare_tid}, std::span(totals).first(kept));
  for (size_t index = 0; index < pids.size(); ++index)
    writer.process_name({pids[index], pids[index]}, profile.processes[index].name);
  for (size_t index = 0; index < tracks.size(); ++index) {
    const Thread& thread = profile.threads[index];
    writer.thread_name(tracks[index],
                       thread.name.empty() ? profile.processes[thread.process].name : thread.name);
  }
  writer.finish(unix_time_of(profile, earliest));
  return totals.size() - kept;
}

}  // namespace xraykit
