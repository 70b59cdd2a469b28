#include "read/recording/threads.h"

#include <algorithm>
#include <cstring>

#include "analysis/nesting.h"
#include "formats/histogram.h"
#include "read/recording/bookings.h"
#include "read/recording/last_calls.h"
#include "read/recording/thread_state.h"
#include "read/recording/time_base.h"
#include "read/recording/v1/estimate.h"

namespace xraykit::recording {
namespace {

// Of two calls with the same extent, the one with the lower `order` is the caller.
Interval call_between(uint64_t start, uint64_t end, FunctionId function, uint32_t order) {
  return {static_cast<int64_t>(start), static_cast<int64_t>(std::max(start, end)), function, order};
}

std::vector<xraykit::Span> timeline_of(std::vector<Interval>& calls) {
  nest(calls, Overlap::kTrimShorter);
  std::vector<xraykit::Span> spans;
  spans.reserve(calls.size());
  for (const Interval& call : calls)
    spans.push_back({static_cast<uint64_t>(call.start), call.length(), call.item, call.depth});
  return spans;
}

// Adds the layout's thread, then those that used its lane before it and of which only spans remain.
void add_thread(ThreadLayout& layout, const TimeBase& time, const CallLines& lines, Profile& profile) {
  Thread& thread = layout.thread;
  std::map<uint32_t, std::vector<Interval>> timelines;
  for (size_t i = 0; i < layout.lanes.size(); ++i) {
    const LaneContents& lane = *layout.lanes[i];
    for (const Bin& bin : lane.bins)
      if (const Place* place = layout.find_call(bin.node);
          place != nullptr && bin.bucket < formats::kBucketCount)
        profile.latency(place->function).add(time.length(formats::bucket_midpoint(bin.bucket)), bin.calls);
    for (const formats::recording::Span& span : lane.spans) {
      const Place* place = layout.find_call(span.node);
      if (place == nullptr) continue;
      const uint64_t start = time.moment(span.start), end = time.moment(span.start + span.duration);
      timelines[span.tid].push_back(call_between(start, end, place->function, span.node));
    }
    for (const OpenCall& call : layout.open_calls[i]) {
      if (call.is_new) profile.latency(call.place.function).add(call.duration);
      const auto depth = static_cast<uint32_t>(thread.open_stack.size());
      thread.open_stack.push_back({call.start, call.duration, call.place.function, depth});
      thread.open_stack.back().call_line = lines.find(call.place.function, call.callee_returns_to);
      timelines[lane.lane.tid].push_back(
          call_between(call.start, call.start + call.duration, call.place.function, depth));
    }
  }
  const Lane& lane = layout.lanes.front()->lane;
  thread.tid = lane.tid;
  thread.name.assign(lane.name, strnlen(lane.name, sizeof lane.name));
  if (auto own = timelines.extract(lane.tid)) thread.timeline = timeline_of(own.mapped());
  profile.threads.push_back(std::move(thread));
  for (auto& [tid, calls] : timelines)
    profile.threads.push_back({.tid = tid, .timeline = timeline_of(calls)});
}

// Each thread's lanes: its own, then those of its signal handlers.
std::map<uint32_t, std::vector<const LaneContents*>> lanes_by_thread(const Contents& contents) {
  std::map<uint32_t, uint32_t> outermost;
  std::map<uint32_t, std::vector<const LaneContents*>> groups;
  for (const auto& [offset, lane] : contents.lanes) {
    const auto outer = outermost.find(lane.lane.outer);
    const uint32_t group = outer != outermost.end() ? outer->second : offset;
    groups[outermost[offset] = group].push_back(&lane);
  }
  return groups;
}

// A caller is always met before its callee, so these form no circle.
std::vector<std::optional<FunctionId>> find_first_callers(const Contents& contents, const SiteNames& names,
                                                          const FunctionTable& functions) {
  std::vector<std::optional<FunctionId>> callers(contents.counted.empty() ? 0 : functions.size());
  std::vector<bool> is_met(callers.size());
  tsl::robin_map<uint32_t, std::optional<FunctionId>, IntegerHash> by_node;
  if (callers.empty()) return callers;
  for (const auto& [lane_offset, lane] : contents.lanes) {
    by_node.reserve(by_node.size() + lane.nodes.size() + 1);
    for (const auto& [offset, node] : lane.nodes) {
      const std::optional<FunctionId> caller = by_node[node.parent];
      const auto name = names.find(node.site);
      const bool is_call = name != names.end() && functions[name->second].kind != Function::Kind::kTestCase;
      by_node[offset] = is_call ? name->second : caller;
      if (!is_call || is_met[name->second]) continue;
      is_met[name->second] = true;
      callers[name->second] = caller;
    }
  }
  return callers;
}

// An optimised function that ends by calling read() has left the stack by the time that it blocks.
void show_blocking_tail_call(Thread& thread, const Lane& lane, const TimeBase& time, uint64_t end,
                             FunctionTable& functions) {
  const auto is_call = [&](const xraykit::Span& open) {
    return functions[open.function].kind != Function::Kind::kTestCase;
  };
  if (lane.end != 0 || lane.blocking == formats::recording::WaitKind::kNone ||
      std::ranges::any_of(thread.open_stack, is_call))
    return;
  const uint64_t start = std::min(time.moment(lane.last_activity), end);
  thread.open_stack.push_back({start, end - start,
                               functions.intern(named_function("(tail call)", Function::Kind::kSpan)),
                               static_cast<uint32_t>(thread.open_stack.size())});
}

void name_unplaced_calls(Profile& profile) {
  std::shared_ptr<const std::vector<FunctionRef>> functions;
  for (Thread& thread : profile.threads)
    for (UnplacedCalls& calls : thread.unplaced) {
      if (!functions) functions = std::make_shared<std::vector<FunctionRef>>(profile.functions.all());
      calls.functions = functions;
    }
}

void add_marks_and_names(const Contents& contents, const TimeBase& time, Profile& profile) {
  tsl::robin_map<uint32_t, size_t, IntegerHash> by_tid;
  for (size_t i = 0; i < profile.threads.size(); ++i) by_tid[profile.threads[i].tid] = i;
  for (const TextContents& text : contents.texts) {
    if (text.kind != Block::Kind::kMark && text.kind != Block::Kind::kThreadName) continue;
    const auto [entry, added] = by_tid.try_emplace(text.owner, profile.threads.size());
    Thread& thread =
        added ? profile.threads.emplace_back(Thread{.tid = text.owner}) : profile.threads[entry->second];
    if (text.kind == Block::Kind::kMark)
      thread.marks.push_back({time.moment(text.time), text.text});
    else if (thread.name.empty())
      thread.name = text.text;
  }
}

}  // namespace

void add_threads(const Contents& contents, const SiteNames& names, const CallLines& lines, Profile& profile) {
  const TimeBase time(contents.header);
  const Process& process = profile.processes.front();
  const uint64_t end = process.end;
  const CallCosts costs = call_costs(contents.header);
  const auto first_callers = find_first_callers(contents, names, profile.functions);
  profile.measures_cpu = !contents.v1_header;
  for (auto& [offset, lanes] : lanes_by_thread(contents)) {
    ThreadLayout layout(contents, std::move(lanes), names, profile.functions, end);
    if (contents.v1_header)
      v1::estimate_times(layout, *contents.v1_header, profile.functions);
    else
      estimate(layout.thread, gather_bookings(layout, contents, names, profile.functions, end), costs,
               first_callers, profile.functions);
    const size_t added = profile.threads.size();
    add_thread(layout, time, lines, profile);
    Thread& thread = profile.threads[added];
    if (contents.v1_header || thread.waits.empty() || !process.was_stopped()) continue;
    const LaneContents& own = *layout.lanes.front();
    show_blocking_tail_call(thread, own.lane, time, end, profile.functions);
    if (thread.open_stack.empty()) continue;
    add_state(thread, own.lane, contents, lines, end);
    thread.last_calls = read_last_calls(own.recent_calls, own, contents, names, profile.functions);
  }
  if (!contents.shared_tallies.empty()) {
    Bookings bookings;
    add_tallies(bookings, contents.shared_tallies, contents, names);
    estimate(profile.threads.emplace_back(Thread{.name = "other threads"}), std::move(bookings), {},
             first_callers, profile.functions);
  }
  name_unplaced_calls(profile);
  add_marks_and_names(contents, time, profile);
}

}  // namespace xraykit::recording
