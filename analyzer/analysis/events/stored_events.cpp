#include "analysis/events/stored_events.h"

#include <algorithm>

#include "analysis/events/time_order.h"
#include "formats/xray_log.h"

namespace xraykit {
namespace {

void add_timeline(const Thread& thread, ThreadId id, StoredEvents& events) {
  std::vector<const Span*> open;
  const auto close_down_to = [&](size_t depth) {
    for (; open.size() > depth; open.pop_back())
      events.add(id, {open.back()->start + open.back()->duration,
                      static_cast<int32_t>(open.back()->function + 1), 0, Event::Kind::kExit});
  };
  for (const Span& span : thread.timeline) {
    close_down_to(span.depth);
    events.add(id, {span.start, static_cast<int32_t>(span.function + 1)});
    open.push_back(&span);
  }
  close_down_to(0);
  for (const Mark& mark : thread.marks)
    events.add(id, {.tsc = mark.time, .kind = Event::Kind::kCustom}, {.payload = mark.name});
}

}  // namespace

void StoredEvents::add(ThreadId thread, const Event& event, const EventDetail& detail) {
  if (room_ == 0) {
    constexpr size_t kFirstBatch = 256;  // Most such traces are tiny.
    room_ = batches_.empty() ? kFirstBatch : kBatchEvents;
    batches_.emplace_back().reset(room_);
  }
  --room_;
  EventBatch& batch = batches_.back();
  batch.add(thread, {event.tsc, event.function, event.cpu, event.kind});
  for (const uint64_t argument : detail.arguments) batch.add_argument(argument);
  if (detail.type != 0 || !detail.payload.empty() || event.kind >= Event::Kind::kCustom)
    batch.set_payload(detail.type, payloads_.emplace_back(detail.payload));
}

Trace trace_of_timeline(const Profile& profile) {
  auto events = std::make_unique<StoredEvents>();
  for (const Thread& thread : profile.threads)
    add_timeline(thread, {profile.processes.at(thread.process).pid, thread.tid}, *events);
  return {.name = "the timeline",
          .header = {.version = formats::xray::kBasicVersion, .ticks_per_second = profile.ticks_per_second},
          .events = std::move(events),
          .name_functions = [functions = profile.functions](std::span<const int32_t> ids, Notes& notes) {
            std::vector<FunctionRef> named = name_by_id(ids, notes);
            for (size_t i = 0; i < ids.size(); ++i)
              if (ids[i] > 0) named[i] = functions.ref(static_cast<FunctionId>(ids[i] - 1));
            return named;
          }};
}

Trace sorted_by_time(Trace trace) {
  auto events = std::make_unique<StoredEvents>();
  trace.notes += for_each_event(trace, EventOrder::kTime,
                                [&](ThreadId thread, const Event& event, const EventDetail& detail) {
                                  events->add(thread, event, detail);
                                });
  trace.events = std::move(events);
  return trace;
}

}  // namespace xraykit
