#include "read/recording/contents.h"

#include <algorithm>
#include <cstring>

#include "support/error.h"

namespace xraykit::recording {
namespace {

template <typename Record>
Record load(std::string_view bytes, size_t offset = 0) {
  Record record;
  std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

// Calls `take(record, offset)` for each whole record.
template <typename Record, typename Take>
void for_each_record(std::string_view body, Take take) {
  for (size_t offset = 0; offset + sizeof(Record) <= body.size(); offset += sizeof(Record))
    take(load<Record>(body, offset), static_cast<uint32_t>(offset));
}

void read_frames(std::string_view body, std::vector<Frame>& frames) {
  for (size_t offset = 0; offset + sizeof(Frame) <= body.size(); offset += sizeof(Frame)) {
    const auto frame = load<Frame>(body, offset);
    if (offset != 0 && frame.slot == 0) return;
    frames.push_back(frame);
  }
}

void read_array(LaneContents& lane, Block::Kind kind, std::string_view body, uint32_t start) {
  using formats::recording::Span;
  if (kind == Block::Kind::kNodes) {
    for_each_record<Node>(body, [&](const Node& node, uint32_t offset) {
      if (node.site != 0) lane.nodes.push_back({start + offset, node});
    });
  } else if (kind == Block::Kind::kBins) {
    for_each_record<Bin>(body, [&](const Bin& bin, uint32_t) {
      if (bin.node != 0 && bin.calls != 0) lane.bins.push_back(bin);
    });
  } else if (kind == Block::Kind::kSpans) {
    for_each_record<Span>(body, [&](const Span& span, uint32_t) {
      if (span.duration != 0 && span.duration >= lane.lane.shortest_span) lane.spans.push_back(span);
    });
  } else if (start == lane.lane.frames) {
    read_frames(body, lane.frames);
  }
}

// False if the block makes no sense.
bool read_block(Contents& contents, const Block& block, std::string_view body, uint32_t start) {
  if (block.kind == Block::Kind::kLane) {
    if (body.size() >= sizeof(Lane)) contents.lanes[start].lane = load<Lane>(body);
    return body.size() >= sizeof(Lane);
  }
  if (block.kind >= Block::Kind::kNodes && block.kind <= Block::Kind::kFrames) {
    const auto lane = contents.lanes.find(block.owner);
    if (lane != contents.lanes.end()) read_array(lane->second, block.kind, body, start);
    return lane != contents.lanes.end();
  }
  if (block.kind < Block::Kind::kProgram || block.kind > Block::Kind::kMark || body.size() < sizeof(Text))
    return false;
  const auto text = load<Text>(body);
  if (text.length > body.size() - sizeof text) return false;
  if (text.time != 0)
    contents.texts.push_back(
        {block.kind, block.owner, text.time, std::string(body.substr(sizeof text, text.length))});
  return true;
}

}  // namespace

Contents parse_contents(std::string_view bytes, std::string_view source) {
  if (bytes.size() < sizeof(Header) || !bytes.starts_with(kMagic))
    throw Error("'{}' has no whole recording header; copy the file again", source);
  Contents contents = {.header = load<Header>(bytes)};
  if (contents.header.version != kVersion)
    throw Error(
        "'{}' is a recording of format version {}, and this xraykit reads version {}; use a newer xraykit",
        source, contents.header.version, kVersion);
  constexpr uint64_t kSlowestClock = 1'000, kFastestClock = 1'000'000'000'000;
  if (contents.header.ticks_per_second < kSlowestClock || contents.header.ticks_per_second > kFastestClock)
    throw Error("'{}' is damaged: its clock rate is impossible; record it again", source);

  contents.cut_off = contents.header.used > bytes.size();
  bytes = bytes.substr(0, contents.header.used);
  for (size_t offset = sizeof(Header); offset + sizeof(Block) <= bytes.size();) {
    const auto block = load<Block>(bytes, offset);
    const bool fits = block.size <= bytes.size() - offset;
    const auto start = static_cast<uint32_t>(offset + sizeof block);
    const bool sound =
        block.size >= sizeof block && (fits || contents.cut_off) &&
        (read_block(contents, block, bytes.substr(start, block.size - sizeof block), start) || !fits);
    if (!sound) throw Error("'{}' is damaged at byte {}; copy or record it again", source, offset);
    offset += block.size;
  }
  std::erase_if(contents.lanes, [](const auto& lane) { return lane.second.lane.is_calibration != 0; });
  return contents;
}

}  // namespace xraykit::recording
