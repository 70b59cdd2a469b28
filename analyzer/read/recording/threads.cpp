#include "read/recording/threads.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "formats/histogram.h"
#include "read/recording/estimate.h"

namespace xraykit::recording {
namespace {

// What a node of the recording became.
struct Place {
  enum class Kind : uint8_t { kPath, kTransparent, kFolded };
  Kind kind = Kind::kTransparent;
  uint32_t index = CallTree::kRoot;  // In the tree, or among the edges.
  FunctionId function = 0;
};

// Until it is sorted, a span's depth holds its node's offset, which puts a caller before its callee.
using UnsortedSpan = xraykit::Span;

// Where two overlap without nesting, as a test case does with the listener that begins it, the shorter
// yields.
void nest(std::vector<UnsortedSpan>& spans) {
  std::ranges::sort(spans, [](const UnsortedSpan& a, const UnsortedSpan& b) {
    return std::tie(a.start, b.duration, a.depth) < std::tie(b.start, a.duration, b.depth);
  });
  std::vector<UnsortedSpan*> open;
  for (UnsortedSpan& span : spans) {
    for (; !open.empty(); open.pop_back()) {
      UnsortedSpan& outer = *open.back();
      const uint64_t outer_end = outer.start + outer.duration;
      if (outer_end <= span.start) continue;
      if (outer_end >= span.start + span.duration || outer.duration >= span.duration) {
        span.duration = std::min(span.duration, outer_end - span.start);
        break;
      }
      outer.duration = span.start - outer.start;
    }
    span.depth = static_cast<uint32_t>(open.size());
    open.push_back(&span);
  }
}

// Builds the thread of one lane and of the lanes of its signal handlers.
class ThreadBuilder {
 public:
  ThreadBuilder(const TimeBase& time, const SiteNames& names, Profile& profile)
      : time_(time), names_(names), profile_(profile) {}

  void add(const LaneContents& lane) {
    places_.reserve(places_.size() + lane.nodes.size());
    for (const PlacedNode& placed : lane.nodes) add_node(placed);
    for (const Bin& bin : lane.bins)
      if (const Place* place = find_call(bin.node); place != nullptr && bin.bucket < formats::kBucketCount)
        profile_.latency(place->function).add(time_.length(formats::bucket_midpoint(bin.bucket)), bin.calls);
    for (const formats::recording::Span& span : lane.spans) {
      const Place* place = find_call(span.node);
      if (place == nullptr) continue;
      const uint64_t start = time_.moment(span.start), end = time_.moment(span.start + span.duration);
      timelines_[span.tid].push_back({start, end - std::min(start, end), place->function, span.node});
    }
    add_open_calls(lane);
  }

  // The lane's thread, then those that used the lane before it and of which only spans remain.
  void finish(const Lane& lane, const TracerCosts& costs) {
    const FunctionId folded =
        edges_.empty() ? 0
                       : profile_.functions.intern(named_function("(folded calls)", Function::Kind::kFolded));
    estimate_times(thread_, paths_, edges_, folded, costs);
    for (auto& [tid, spans] : timelines_) nest(spans);
    thread_.tid = lane.tid;
    thread_.name.assign(lane.name, strnlen(lane.name, sizeof lane.name));
    if (auto own = timelines_.extract(lane.tid)) thread_.timeline = std::move(own.mapped());
    profile_.threads.push_back(std::move(thread_));
    for (auto& [tid, spans] : timelines_)
      profile_.threads.push_back({.tid = tid, .timeline = std::move(spans)});
  }

 private:
  const Place* find_call(uint32_t offset) const {
    const auto place = places_.find(offset);
    return place != places_.end() && place->second.kind != Place::Kind::kTransparent ? &place->second
                                                                                     : nullptr;
  }

  Measured& measured(const Place& place) {
    return place.kind == Place::Kind::kFolded ? edges_[place.index].calls : paths_[place.index];
  }

  // A parent that a live recording had not yet written when it was passed reads as the root.
  void add_node(const PlacedNode& placed) {
    const Node& node = placed.node;
    const auto known = places_.find(node.parent);
    const Place parent = known != places_.end() ? known->second : Place{};
    const NodeId parent_path = parent.kind == Place::Kind::kFolded ? CallTree::kRoot : parent.index;
    Place place = {.index = parent_path};
    if (Site::module(node.site) != Site::kTransparent) {
      place.function = names_.at(node.site);
      if ((node.flags & Node::kFolded) != 0) {
        place.kind = Place::Kind::kFolded;
        place.index = static_cast<uint32_t>(edges_.size());
        edges_.push_back({parent.function, place.function, parent.kind == Place::Kind::kFolded});
      } else {
        place.kind = Place::Kind::kPath;
        place.index = thread_.tree.child(parent_path, place.function);
        paths_.resize(thread_.tree.size());
      }
      measured(place).add(node, time_.nanoseconds_per_tick());
    }
    places_[placed.offset] = place;
  }

  // A call that was not being timed began after the last clock read, and before its callee.
  std::vector<uint64_t> start_times(const LaneContents& lane) const {
    std::vector<uint64_t> starts(lane.frames.size());
    uint64_t start = lane.lane.last_activity;
    for (size_t i = starts.size(); i-- > 0;) {
      if (lane.frames[i].start() != 0) start = lane.frames[i].start();
      starts[i] = time_.moment(start);
    }
    return starts;
  }

  void add_open_calls(const LaneContents& lane) {
    const std::vector<uint64_t> starts = start_times(lane);
    const uint64_t end = profile_.processes.front().end;
    tsl::robin_map<FunctionId, bool> is_open;
    const Place* caller = nullptr;
    for (size_t i = 0; i < lane.frames.size(); ++i) {
      const Frame& frame = lane.frames[i];
      const Place* place = find_call(frame.node);
      if (place == nullptr) continue;
      const uint64_t duration = end - std::min(end, starts[i]);
      const bool is_new_call = !frame.has(Frame::kResumed),
                 is_recursive = std::exchange(is_open[place->function], true);
      measured(*place).add_open_call(static_cast<double>(duration), is_new_call);
      if (is_new_call) profile_.latency(place->function).add(duration);
      if (place->kind == Place::Kind::kFolded) {
        if (is_recursive) measured(*place).folded += static_cast<double>(duration);
        if (caller != nullptr && caller->kind == Place::Kind::kPath)
          measured(*caller).folded += static_cast<double>(duration);
      }
      const auto depth = static_cast<uint32_t>(thread_.open_stack.size());
      thread_.open_stack.push_back({starts[i], duration, place->function, depth});
      timelines_[lane.lane.tid].push_back({starts[i], duration, place->function, depth});
      caller = place;
    }
  }

  const TimeBase& time_;
  const SiteNames& names_;
  Profile& profile_;
  Thread thread_;
  tsl::robin_map<uint32_t, Place, IntegerHash> places_;
  std::vector<Measured> paths_ = std::vector<Measured>(1);
  std::vector<MeasuredEdge> edges_;
  std::map<uint32_t, std::vector<UnsortedSpan>> timelines_;
};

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

void add_threads(const Contents& contents, const SiteNames& names, Profile& profile) {
  const TimeBase time(contents.header);
  const TracerCosts costs = tracer_costs(contents.header);
  std::map<uint32_t, uint32_t> outermost;
  std::map<uint32_t, std::vector<const LaneContents*>> groups;
  for (const auto& [offset, lane] : contents.lanes) {
    const auto outer = outermost.find(lane.lane.outer);
    const uint32_t group = outer != outermost.end() ? outer->second : offset;
    groups[outermost[offset] = group].push_back(&lane);
  }
  for (const auto& [offset, lanes] : groups) {
    ThreadBuilder builder(time, names, profile);
    for (const LaneContents* lane : lanes) builder.add(*lane);
    builder.finish(lanes.front()->lane, costs);
  }
  add_marks_and_names(contents, time, profile);
}

}  // namespace xraykit::recording
