// A recording's records, checked and sorted by lane, before any of them is interpreted.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/recording.h"

namespace xraykit::recording {

using namespace formats::recording;

struct PlacedNode {
  uint32_t offset;
  Node node;
};

struct LaneContents {
  Lane lane;
  std::vector<PlacedNode> nodes;  // Parents first.
  std::vector<Bin> bins;
  std::vector<formats::recording::Span> spans;
  std::vector<Frame> frames;  // The base, then the open calls.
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
  bool cut_off = false;
};

// `bytes` may be changing. Throws, naming `source`, if they are no recording that can be read.
Contents parse_contents(std::string_view bytes, std::string_view source);

}  // namespace xraykit::recording
