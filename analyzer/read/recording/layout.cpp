#include "read/recording/layout.h"

#include "read/recording/time_base.h"

namespace xraykit::recording {

ThreadLayout::ThreadLayout(const Contents& contents, std::vector<const LaneContents*> own_lanes,
                           const SiteNames& names, const FunctionTable& functions, uint64_t end)
    : lanes(std::move(own_lanes)), functions_(functions) {
  for (const LaneContents* lane : lanes) {
    places_.reserve(places_.size() + lane->nodes.size());
    if (lane == lanes.front()) thread.tree.reserve(lane->nodes.size() + lane->nodes.size() / 8 + 1);
    for (const auto& [offset, node] : lane->nodes) {
      const Place parent = place_of(node.parent);
      places_[offset] = Site::module(node.site) != Site::kTransparent
                            ? add_call(parent, names.at(node.site), (node.flags & Node::kPathless) != 0)
                            : Place{.index = parent.anchor, .anchor = parent.anchor};
    }
    open_calls.push_back(find_open_calls(contents, *lane, names, end));
  }
}

const Place* ThreadLayout::find_call(uint32_t node) const {
  const auto place = places_.find(node);
  return place != places_.end() && place->second.kind != Place::Kind::kTransparent ? &place->second : nullptr;
}

Place ThreadLayout::place_of(uint32_t node) const {
  const auto place = places_.find(node);
  return place != places_.end() ? place->second : Place{};
}

Place ThreadLayout::add_call(const Place& caller, FunctionId function, bool is_pathless) {
  if (is_pathless) {
    thread.pathless.push_back(
        {.caller = caller.function, .callee = function, .test_case = cases_[caller.anchor]});
    caller_is_pathless.push_back(caller.kind == Place::Kind::kPathless);
    return {Place::Kind::kPathless, static_cast<uint32_t>(thread.pathless.size() - 1), function,
            caller.anchor};
  }
  const NodeId path = thread.tree.child(caller.anchor, function);
  if (path == cases_.size()) {
    const bool is_case =
        caller.anchor == CallTree::kRoot && functions_[function].kind == Function::Kind::kTestCase;
    cases_.push_back(is_case ? std::optional(function) : cases_[caller.anchor]);
  }
  return {Place::Kind::kPath, path, function, path};
}

std::vector<OpenCall> ThreadLayout::find_open_calls(const Contents& contents, const LaneContents& lane,
                                                    const SiteNames& names, uint64_t end) {
  // A call with no start began after the last clock read, and before its callee.
  std::vector<uint64_t> starts(lane.frames.size());
  uint64_t start = lane.lane.last_activity;
  for (size_t i = starts.size(); i-- > 0;) {
    if (lane.frames[i].start() != 0) start = lane.frames[i].start();
    starts[i] = TimeBase(contents.header).moment(start);
  }
  // An idle thread has not heard that its test case is over, so its calls are moved out of it here.
  const bool is_in_ended_case = lane.lane.test_case != 0 && lane.lane.test_case != contents.header.test_case;
  std::vector<OpenCall> calls;
  Place caller;
  std::optional<size_t> last_function;  // Among `calls`, until its callee is found.
  for (size_t i = 0; i < lane.frames.size(); ++i) {
    const Frame& frame = lane.frames[i];
    // A named span has no return address of its own: it shares the slot of the function that began it.
    if (last_function && frame.slot != lane.frames[i - 1].slot)
      calls[*std::exchange(last_function, std::nullopt)].callee_returns_to = frame.return_address;
    const Place* place = frame.has(Frame::kPlaced) ? find_call(frame.node) : nullptr;
    const auto counted = contents.counted.find(frame.function);
    const bool has_no_node = !frame.has(Frame::kPlaced) || frame.node == 0;
    if (i == 0 && (is_in_ended_case || (lane.lane.outer != 0 && !contents.v1_header))) {
      if (!is_in_ended_case) caller = place_of(frame.node);
      continue;
    }
    if (place != nullptr)
      caller = is_in_ended_case ? add_call(caller, place->function, false) : *place;
    else if (i != 0 && has_no_node && counted != contents.counted.end())
      caller = add_call(caller, names.at(counted->second.site), caller.kind == Place::Kind::kPathless);
    else
      continue;
    if (functions_[caller.function].kind == Function::Kind::kCode) last_function = calls.size();
    calls.push_back({caller, starts[i], end - std::min(end, starts[i]), !frame.has(Frame::kResumed)});
  }
  return calls;
}

}  // namespace xraykit::recording
