#include "read/recording/contents.h"

#include "read/recording/blocks.h"
#include "read/recording/v1/contents.h"
#include "support/protobuf.h"

namespace xraykit::recording {
namespace {

using CallsByIndex = tsl::robin_map<uint32_t, uint64_t>;

std::optional<Tally> parse_tally(std::string_view text) {
  const std::optional<uint64_t> test_case = take_varint(text);
  if (!test_case) return std::nullopt;
  Tally tally = {.test_case = *test_case};
  for (uint32_t index = 0; !text.empty();) {
    const std::optional<uint64_t> step = take_varint(text), calls = take_varint(text);
    if (!step || !calls) return std::nullopt;
    tally.calls.emplace_back(index += static_cast<uint32_t>(*step), *calls);
  }
  tally.calls.shrink_to_fit();
  return tally;
}

// Counters never go back, so what they hold beyond the tallies is the current case's.
void add_last_tally(std::vector<Tally>& tallies, CallsByIndex counters, uint64_t test_case) {
  for (const Tally& tally : tallies)
    for (const auto& [index, calls] : tally.calls)
      if (const auto counter = counters.find(index); counter != counters.end())
        counter.value() -= std::min(counter->second, calls);
  Tally last = {.test_case = test_case};
  for (const auto& [index, calls] : counters)
    if (calls != 0) last.calls.emplace_back(index, calls);
  std::ranges::sort(last.calls);
  if (!last.calls.empty()) tallies.push_back(std::move(last));
}

class BlockReader {
 public:
  explicit BlockReader(Contents& contents) : contents_(contents) {}

  bool read(const Block& block, std::string_view body, uint32_t start) {
    using enum Block::Kind;
    if (block.kind == kLane)
      return for_each_record<Lane>(body, block.record_size, [&](const Lane& lane, uint32_t offset) {
        if (offset == 0) contents_.lanes[start].lane = lane;
      });
    if (block.kind == kCountedFunctions)
      return for_each_record<CountedFunction>(body, block.record_size, [&](const auto& function, uint32_t) {
        if (function.site != 0) contents_.counted[function.index] = function;
      });
    if (block.kind > kLast) return true;  // A later release's.
    if ((block.kind >= kProgram && block.kind <= kTally) || block.kind == kModuleBias ||
        block.kind >= kIncident)
      return read_text(contents_, block, body);
    const auto lane = contents_.lanes.find(block.owner);
    return block.kind > kLane && lane != contents_.lanes.end() &&
           read_array(lane->second, block, body, start);
  }

  // False if a tally makes no sense.
  bool finish() {
    for (const TextContents& text : contents_.texts) {
      if (text.kind != Block::Kind::kTally) continue;
      std::optional<Tally> tally = parse_tally(text.text);
      const auto lane = contents_.lanes.find(text.owner);
      if (!tally) return false;
      (lane != contents_.lanes.end() ? lane->second.tallies : contents_.shared_tallies)
          .push_back(std::move(*tally));
    }
    for (auto& [offset, lane] : contents_.lanes) {
      for (const auto& [index, calls] : counters_[offset])
        contents_.has_unknown_counters |= !contents_.counted.contains(index);
      add_last_tally(lane.tallies, std::move(counters_[offset]), lane.lane.test_case);
    }
    CallsByIndex shared;
    for (const auto& [index, function] : contents_.counted) shared[index] = function.shared_calls;
    add_last_tally(contents_.shared_tallies, std::move(shared), contents_.header.test_case);
    return true;
  }

 private:
  bool read_array(LaneContents& lane, const Block& block, std::string_view body, uint32_t start) {
    const size_t size = block.record_size;
    switch (block.kind) {
      case Block::Kind::kNodes:
        return for_each_record<Node>(body, size, [&](const Node& node, uint32_t offset) {
          if (node.site == 0) return;
          lane.nodes.push_back({start + offset, node});
          if (const uint32_t bucket = node.flags >> Node::kFlagBits)
            lane.bins.push_back({start + offset, bucket - 1, 1});
        });
      case Block::Kind::kBins:
        return read_bins(lane, body, size);
      case Block::Kind::kSpans:
        return read_spans(lane, body, size);
      case Block::Kind::kWaits:
        return for_each_record<formats::recording::Wait>(body, size, [&](const auto& wait, uint32_t) {
          if (wait.duration != 0) lane.waits.push_back(wait);
        });
      case Block::Kind::kRecentCalls:
        lane.recent_calls = body;
        return true;
      case Block::Kind::kCounters:
        return for_each_record<Counter>(body, size, [&](Counter counter, uint32_t offset) {
          if (counter.calls() != 0)
            counters_[block.owner][static_cast<uint32_t>(offset / size)] += counter.calls();
        });
      default:
        return start != lane.lane.frames ||
               for_each_record<Frame>(body, size, [&](const Frame& frame, uint32_t offset) {
                 if (offset == 0 || (frame.slot != 0 && lane.frames.size() == offset / size))
                   lane.frames.push_back(frame);
               });
    }
  }

  Contents& contents_;
  std::map<uint32_t, CallsByIndex> counters_;  // By lane.
};

Contents parse_current_version(std::string_view bytes, std::string_view source) {
  Contents contents = {.header = load<Header>(bytes)};
  if (contents.header.version != kVersion)
    throw Error(
        "'{}' is a recording of format version {}, and this xraykit reads up to {}; use a newer xraykit",
        source, contents.header.version, kVersion);
  BlockReader reader(contents);
  if (contents.header.size >= sizeof(Header))
    for_each_block(
        contents, bytes, source, sizeof(Block),
        [&](const Block& block, auto body, uint32_t start) { return reader.read(block, body, start); });
  if (contents.header.size < sizeof(Header) || !reader.finish())
    throw Error("'{}' is damaged; copy or record it again", source);
  return contents;
}

}  // namespace

bool read_text(Contents& contents, const Block& block, std::string_view body) {
  if (body.size() < sizeof(Text)) return false;
  const auto text = load<Text>(body);
  if (text.length > body.size() - sizeof text) return false;
  if (text.time != 0)
    contents.texts.push_back(
        {block.kind, block.owner, text.time, std::string(body.substr(sizeof text, text.length))});
  return true;
}

bool read_bins(LaneContents& lane, std::string_view body, size_t size) {
  return for_each_record<Bin>(body, size, [&](const Bin& bin, uint32_t) {
    if (bin.node != 0 && bin.calls != 0) lane.bins.push_back(bin);
  });
}

bool read_spans(LaneContents& lane, std::string_view body, size_t size) {
  return for_each_record<formats::recording::Span>(body, size, [&](const auto& span, uint32_t) {
    if (span.duration != 0 && span.duration >= lane.lane.shortest_span) lane.spans.push_back(span);
  });
}

Contents parse_contents(std::string_view bytes, std::string_view source) {
  const bool is_v1 = bytes.size() >= sizeof(Header) && load<Header>(bytes).version == 1;
  if (bytes.size() < (is_v1 ? sizeof(v1::Header) : sizeof(Header)) || !bytes.starts_with(kMagic))
    throw Error("'{}' has no whole recording header; copy the file again", source);
  Contents contents = is_v1 ? v1::parse_contents(bytes, source) : parse_current_version(bytes, source);
  constexpr uint64_t kSlowestClock = 1'000, kFastestClock = 1'000'000'000'000;
  if (contents.header.ticks_per_second < kSlowestClock || contents.header.ticks_per_second > kFastestClock)
    throw Error("'{}' is damaged: its clock rate is impossible; record it again", source);
  return contents;
}

}  // namespace xraykit::recording
