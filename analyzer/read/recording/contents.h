// A recording's records, checked and sorted by lane, before any of them is interpreted.
#pragma once

#include <tsl/robin_map.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/recording.h"
#include "read/recording/v1/format.h"

namespace xraykit::recording {

using namespace formats::recording;

struct PlacedNode {
  uint32_t offset;
  Node node;
};

// The calls that were counted without a path in one test case: by the index of their function.
struct Tally {
  uint64_t test_case = 0;  // A site, or zero for none.
  std::vector<std::pair<uint32_t, uint64_t>> calls;
};

struct LaneContents {
  Lane lane;
  std::vector<PlacedNode> nodes;  // Parents first.
  std::vector<Bin> bins;
  std::vector<formats::recording::Span> spans;
  std::vector<formats::recording::Wait> waits;
  std::vector<Frame> frames;       // The base, then the open calls.
  std::vector<Tally> tallies;      // With one for the calls since the last that was stored.
  std::string recent_calls;        // The bytes of a RecentCalls, or none.
  std::vector<v1::Node> v1_nodes;  // In a recording of version 1: the figures of each of `nodes`.
};

struct TextContents {
  Block::Kind kind;
  uint32_t owner;
  uint64_t time;
  std::string text;
};

struct Contents {
  Header header;
  std::map<uint32_t, LaneContents> lanes;  // By offset, so an interrupted lane precedes its handlers'.
  std::vector<TextContents> texts;
  tsl::robin_map<uint32_t, CountedFunction> counted;  // By index.
  std::vector<Tally> shared_tallies;                  // Of the calls of threads that had no counters.
  std::optional<v1::Header> v1_header;
  bool cut_off = false;
  bool has_unknown_counters = false;
};

// `bytes` may be changing. Throws, naming `source`, if they are no recording that can be read.
Contents parse_contents(std::string_view bytes, std::string_view source);

}  // namespace xraykit::recording
