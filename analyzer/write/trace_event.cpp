#include "write/trace_event.h"

#include <algorithm>

#include "support/text.h"
#include "write/trace_event_format.h"

namespace xraykit {

Notes write_trace_event(const Profile& profile, TimelineLimits limits, Output& out) {
  // Only rows with events are named, so each event brings at most two names.
  if (limits.max_events != UINT64_MAX)
    limits.max_events -=
        std::min<uint64_t>(profile.processes.size() + profile.threads.size(), limits.max_events / 3 * 2);
  Notes notes;
  const std::vector<Timeline> timelines = select_timelines(profile, limits, notes);
  std::vector<bool> shown;
  for (const Timeline& timeline : timelines)
    shown.push_back(!timeline.spans.empty() || !timeline.marks.empty());
  const std::vector<std::string> rows = trace_event::write_opening(profile, shown, out);

  const trace_event::RunClock clock(profile.ticks_per_second, run_start(profile));
  std::vector<std::string> names(profile.functions.size());
  std::string text;
  uint64_t events = 0;
  uint32_t depth = 0;
  for (size_t thread = 0; thread < timelines.size(); ++thread) {
    trace_event::Nesting nesting;
    for (const Span& span : timelines[thread].spans) {
      const auto [start, end] =
          nesting.place(clock(span.start), clock(span.start + span.duration), span.depth);
      depth = std::max(depth, span.depth + 1);
      std::string& name = names[span.function];
      if (name.empty()) name = json_string(profile.functions[span.function].name);
      trace_event::append_call(text, rows[thread], name, start, end);
      out.write(text);
      text.clear();
    }
    for (const Mark& mark : timelines[thread].marks)
      trace_event::append_mark(text, rows[thread], json_string(mark.name), clock(mark.time));
    events += timelines[thread].spans.size() + timelines[thread].marks.size();
  }
  out.write(text);
  Notes all = profile.notes;
  trace_event::write_closing(all += notes, out);
  trace_event::note_viewer_limits(events, depth, notes);
  return notes;
}

}  // namespace xraykit
