// One entry in a thread's list of open calls. call_stack.h explains slots.
#pragma once

#include "formats/recording.h"

namespace xraykit::runtime {

// An open call: what a recording shows of it, then what only the runtime needs. While its slot still holds
// its return address, the call is taken to be alive.
//
// A stub fills in only `slot`, `return_address` and `function`, and leaves `state` zero. It pops a frame only
// if that is still so.
struct Frame : formats::recording::Frame {
  static constexpr uint64_t kNamedSpan = 8, kSpanEnded = 16;
  static constexpr uint64_t kFirstOnStack = 32;  // The frame below is on another stack.
  static constexpr uint64_t kWatched = 64;       // Only forces its exit off the fast paths.
  static constexpr uint64_t kFirstSinkFlag = 128;

  uint64_t context;  // For the sink.
  uint32_t anchor;   // Likewise.
  uint32_t tag;      // The low half of the function's address, for hooks that report no slot on exit.

  constexpr void set_start(uint64_t ticks) { state = ticks << kFlagBits | (state & ((1 << kFlagBits) - 1)); }
};

}  // namespace xraykit::runtime
