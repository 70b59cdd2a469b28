#include "read/recording/v1/contents.h"

#include <set>

#include "read/recording/blocks.h"

namespace xraykit::recording::v1 {
namespace {

namespace today = formats::recording;

today::Header todays_header(const Header& old) {
  return {.version = old.version,
          .used = old.used,
          .pid = old.pid,
          .parent_pid = old.parent_pid,
          .ending = old.ending,
          .flags = old.flags,
          .growth_error = old.growth_error,
          .size = sizeof old,
          .origin_ns = old.origin_ns,
          .origin_unix_ns = old.origin_unix_ns,
          .ticks_per_second = old.ticks_per_second,
          .start = old.start,
          .end = old.end,
          .lost_calls = old.lost_calls,
          .dropped_marks = old.dropped_marks};
}

today::Lane todays_lane(const Lane& old) {
  today::Lane lane = {.tid = old.tid,
                      .threads = old.threads,
                      .outer = old.outer,
                      .frames = old.frames,
                      .last_activity = old.last_activity,
                      .shortest_span = old.shortest_span,
                      .dropped_bins = old.dropped_bins};
  std::memcpy(lane.name, old.name, sizeof lane.name);
  return lane;
}

bool read_array(LaneContents& lane, Block::Kind kind, std::string_view body, uint32_t start) {
  if (kind == Block::Kind::kBins) return read_bins(lane, body, sizeof(Bin));
  if (kind == Block::Kind::kSpans) return read_spans(lane, body, sizeof(today::Span));
  if (kind == Block::Kind::kNodes)
    return for_each_record<Node>(body, sizeof(Node), [&](const Node& node, uint32_t offset) {
      if (node.site == 0) return;
      lane.nodes.push_back(
          {start + offset, {node.site, node.parent, node.flags & uint32_t{today::Node::kPathless}}});
      lane.v1_nodes.push_back(node);
    });
  return start != lane.lane.frames ||
         for_each_record<Frame>(body, sizeof(Frame), [&](const Frame& frame, uint32_t offset) {
           if (offset == 0 || (frame.slot != 0 && lane.frames.size() == offset / sizeof frame))
             lane.frames.push_back({.state = frame.state | today::Frame::kPlaced, .node = frame.node});
         });
}

}  // namespace

Contents parse_contents(std::string_view bytes, std::string_view source) {
  const auto header = load<Header>(bytes);
  Contents contents = {.header = todays_header(header), .v1_header = header};
  std::set<uint32_t> calibration_lanes;
  const auto read_block = [&](const Block& block, std::string_view body, uint32_t start) {
    if (block.kind == Block::Kind::kLane) {
      if (body.size() < sizeof(Lane)) return false;
      contents.lanes[start].lane = todays_lane(load<Lane>(body));
      if (load<Lane>(body).is_calibration != 0) calibration_lanes.insert(start);
      return true;
    }
    if (block.kind >= Block::Kind::kProgram)
      return block.kind <= Block::Kind::kMark && read_text(contents, block, body);
    const auto lane = contents.lanes.find(block.owner);
    return block.kind > Block::Kind::kLane && lane != contents.lanes.end() &&
           read_array(lane->second, block.kind, body, start);
  };
  for_each_block(contents, bytes, source, kBlockHeaderSize, read_block);
  for (const uint32_t offset : calibration_lanes) contents.lanes.erase(offset);
  return contents;
}

}  // namespace xraykit::recording::v1
