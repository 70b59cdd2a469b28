#pragma once

#include <cstdint>
#include <string>

#include "formats/xray_sled.h"

namespace xraykit {

// One entry of an instrumentation map. Addresses are link-time ones; in an object file, offsets in a section.
struct Sled {
  int32_t id = 0;
  uint64_t address = 0;
  uint64_t function = 0;
  formats::xray::SledKind kind = formats::xray::SledKind::kEntry;
  bool always_instrument = false;
  uint8_t version = 0;
  std::string symbol;  // Where the map itself tells: in YAML, and in an object file.
};

}  // namespace xraykit
