#include "read/recording/bookings.h"

#include "analysis/library_folding.h"
#include "read/recording/time_base.h"

namespace xraykit::recording {
namespace {

using RecordedKind = formats::recording::WaitKind;

uint64_t excess(uint64_t value, uint64_t limit) { return value - std::min(value, limit); }

// A thread that is killed, or is left behind at exit, never books its last stretch. How it spent that is
// known from the last sighting of it, or else from whether it had called a function that blocks.
Booked last_stretch(const Lane& lane, const TimeBase& time, uint64_t end) {
  const uint64_t start = time.moment(lane.last_activity), length = excess(end, start);
  const Sighting& sighting = lane.sighting;
  if (sighting.tid != lane.tid || sighting.at_ns <= start)
    return {.self = length, .off_cpu = length, .waited = lane.blocking != RecordedKind::kNone ? length : 0};
  const uint64_t seen = sighting.at_ns - start;
  const uint64_t cpu_before = time.length(excess(lane.last_activity, lane.checked_at));
  const uint64_t off_cpu = excess(seen, excess(excess(sighting.cpu_ns, lane.cpu_ns), cpu_before));
  const uint64_t waited = excess(off_cpu, excess(sighting.queued_ns, time.length(lane.queued)));
  const auto scaled = [&](uint64_t part) {
    return static_cast<uint64_t>(static_cast<double>(length) * static_cast<double>(part) /
                                 static_cast<double>(seen));
  };
  return {.self = length, .off_cpu = scaled(off_cpu), .waited = scaled(waited)};
}

class Gatherer {
 public:
  Gatherer(ThreadLayout& layout, const Header& header, const FunctionTable& functions)
      : layout_(layout), time_(header), start_(header.start), functions_(functions) {
    bookings.paths.resize(layout.thread.tree.size());
    bookings.pathless.resize(layout.thread.pathless.size());
  }

  void add_nodes(const LaneContents& lane) {
    for (const auto& [offset, node] : lane.nodes) {
      const Place* place = layout_.find_call(offset);
      if (place == nullptr) continue;
      Booked& booked = booked_at(*place);
      booked.calls += node.calls;
      booked.samples += node.samples;
      booked.sampled_calls += node.sampled_calls;
      booked.self += length(node.self);
      booked.off_cpu += length(node.off_cpu);
      booked.waited += length(node.waited);
      booked.tracer += length(node.tracer);
      booked.pathless += length(static_cast<uint64_t>(node.pathless));
      if (node.min <= node.max) booked.min = std::min(booked.min, length(node.min));
      booked.max = std::max(booked.max, length(node.max));
      if (place->kind == Place::Kind::kPath && !is_library_function(place->function))
        layout_.thread.tree[place->index].stats +=
            {.first_call = since_start(node.first_call), .last_call = since_start(node.last_call)};
    }
  }

  // The call that a signal handler interrupted has booked the handler's time as its own.
  void take_from_interrupted_calls(const LaneContents& handlers) {
    tsl::robin_map<uint32_t, uint32_t, IntegerHash> interrupted;
    for (const auto& [offset, node] : handlers.nodes) {
      const auto known = interrupted.find(node.parent);
      const uint32_t call = interrupted[offset] = known != interrupted.end() ? known->second : node.parent;
      if (const Place* place = layout_.find_call(call))
        booked_at(*place).self = excess(booked_at(*place).self, length(node.self));
    }
  }

  void add_open_calls(std::span<const OpenCall> calls) {
    tsl::robin_map<FunctionId, bool, IntegerHash> is_open;
    for (const OpenCall& call : calls) {
      Booked& booked = booked_at(call.place);
      booked.max = std::max(booked.max, call.duration);
      if (!std::exchange(is_open[call.place.function], true) && call.place.kind == Place::Kind::kPathless)
        booked.pathless += call.duration;
      if (!call.is_new) continue;
      ++booked.unfinished;
      booked.min = std::min(booked.min, call.duration);
    }
  }

  void add_waits(const LaneContents& lane) {
    for (const formats::recording::Wait& wait : lane.waits)
      add_wait({time_.moment(wait.start), length(wait.duration), 0, kind_of(wait.kind),
                length(excess(wait.duration, wait.waited))},
               layout_.place_of(wait.node));
  }

  void add_last_stretch(const Lane& lane, const Place& top, uint64_t end) {
    const Booked stretch = last_stretch(lane, time_, end);
    Booked& booked = booked_at(top);
    booked.self += stretch.self;
    booked.off_cpu += stretch.off_cpu;
    booked.waited += stretch.waited;
    if (top.kind == Place::Kind::kPathless) bookings.paths[top.anchor].pathless += stretch.self;
    add_wait({end - stretch.waited, stretch.waited, 0, kind_of(lane.blocking)}, top);
  }

  Bookings bookings;

 private:
  // A sum that is being changed, or was left by a kill, may be a little below zero.
  uint64_t length(uint64_t ticks) const { return static_cast<int64_t>(ticks) < 0 ? 0 : time_.length(ticks); }

  uint64_t since_start(uint64_t ticks) const { return time_.length(excess(ticks, start_)); }

  Booked& booked_at(const Place& place) {
    return (place.kind == Place::Kind::kPathless ? bookings.pathless : bookings.paths)[place.index];
  }

  bool is_library_function(FunctionId function) const { return is_library(functions_[function]); }

  void add_wait(xraykit::Wait wait, const Place& place) {
    const CallTree& tree = layout_.thread.tree;
    if (place.kind == Place::Kind::kTransparent && place.anchor == CallTree::kRoot) {
      if (wait.kind != xraykit::WaitKind::kVacant) wait.kind = xraykit::WaitKind::kOutside;
    } else {
      wait.function = place.kind == Place::Kind::kTransparent ? tree[place.anchor].function : place.function;
      NodeId project = is_library_function(wait.function) ? place.anchor : CallTree::kRoot;
      while (project != CallTree::kRoot && is_library_function(tree[project].function))
        project = tree[project].parent;
      if (project != CallTree::kRoot) wait.function = tree[project].function;
    }
    layout_.thread.waits.push_back(wait);
  }

  ThreadLayout& layout_;
  TimeBase time_;
  uint64_t start_;
  const FunctionTable& functions_;
};

}  // namespace

Bookings gather_bookings(ThreadLayout& layout, const Contents& contents, const SiteNames& names,
                         const FunctionTable& functions, uint64_t end) {
  Gatherer gatherer(layout, contents.header, functions);
  for (size_t i = 0; i < layout.lanes.size(); ++i) {
    gatherer.add_nodes(*layout.lanes[i]);
    if (i != 0) gatherer.take_from_interrupted_calls(*layout.lanes[i]);
    gatherer.add_open_calls(layout.open_calls[i]);
    add_tallies(gatherer.bookings, layout.lanes[i]->tallies, contents, names);
  }
  const LaneContents& own = *layout.lanes.front();
  const TimeBase time(contents.header);
  layout.thread.start = std::min(time.moment(own.lane.start), end);
  layout.thread.end =
      std::clamp(own.lane.end != 0 ? time.moment(own.lane.end) : end, layout.thread.start, end);
  gatherer.add_waits(own);
  // With no call open, it lands on the root, which has no figures.
  const std::vector<OpenCall>& open = layout.open_calls.front();
  if (own.lane.end == 0 || !open.empty())
    gatherer.add_last_stretch(own.lane, open.empty() ? Place{} : open.back().place, end);
  return std::move(gatherer.bookings);
}

void add_tallies(Bookings& bookings, std::span<const Tally> tallies, const Contents& contents,
                 const SiteNames& names) {
  for (const Tally& tally : tallies) {
    const auto test_case = names.find(tally.test_case);
    std::vector<CountedCalls>& counted =
        bookings.counted[test_case != names.end() ? std::optional(test_case->second) : std::nullopt];
    if (counted.empty()) counted.reserve(tally.calls.size());
    for (const auto& [index, calls] : tally.calls)
      if (const auto function = contents.counted.find(index); function != contents.counted.end())
        counted.push_back(
            {names.at(function->second.site), (function->second.flags & CountedFunction::kBare) != 0, calls});
  }
}

xraykit::WaitKind kind_of(RecordedKind kind) {
  static_assert(static_cast<int>(RecordedKind::kVacant) - 1 == static_cast<int>(xraykit::WaitKind::kVacant));
  const bool is_known = kind != RecordedKind::kNone && kind <= RecordedKind::kVacant;
  return static_cast<xraykit::WaitKind>(is_known ? static_cast<int>(kind) - 1 : 0);
}

CallCosts call_costs(const Header& header) {
  const double unit = TimeBase(header).nanoseconds_per_tick() / HookCosts::kScale;
  return {header.costs.timed * unit, header.costs.cheap * unit, header.costs.bare * unit,
          header.costs.plain * unit};
}

}  // namespace xraykit::recording
