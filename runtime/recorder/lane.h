// A lane is one thread's part of a recording, which no other thread writes to. This is what the recorder
// keeps about a lane outside the recording.
#pragma once

#include "runtime/base/clock.h"
#include "runtime/core/thread.h"
#include "runtime/recorder/store.h"

namespace xraykit::runtime {

using formats::recording::Counter;
using formats::recording::Lane;
using formats::recording::Site;
using formats::recording::Span;
using formats::recording::WaitKind;

struct Function;

// A call path: what a recording shows of it, then what only the recorder needs.
struct Node : formats::recording::Node {
  uint64_t context;     // What its callees are looked up under.
  Function* function;   // While there is a point in finding out whether that is hot and short.
  uint32_t short_bins;  // A run of Bins, one for each of the lowest buckets.
  uint32_t last_tick;   // For a pathless node: the last of its lane's ticks that found it on the stack.
};

struct SpanBlock {
  Span* spans;
  uint32_t size;
  SpanBlock* next;
};

struct TimelineCursor {
  SpanBlock *first_block, *block;
  Span *next, *end;
  uint32_t capacity;  // In spans.
};

// For ledger.cpp. Times are clock ticks.
struct Ledger {
  long times_blocked;
  uint64_t unsampled;      // The program's CPU time since the last sample.
  uint64_t tracer;         // The tracer's rare work since the CPU clock was last read.
  uint64_t sampled_until;  // The time of that sample.
  uint64_t tick, ticked_at;
  uint64_t next_chores;
  uint32_t ticks;
  uint32_t samples_since_tick;
  bool was_dense;
  bool has_ticked;       // In this thread and test case.
  uint64_t surely_long;  // A call whose start was guessed is long if it seems to take more than this.
};

// For counters.cpp.
struct CounterArrays {
  struct Notes {
    uint64_t tallied;     // Calls that are in a tally.
    uint64_t sampled_at;  // The count at the function's last sample.
  };
  static constexpr uint32_t kFirstSize = 256, kMost = 12;

  Counter* arrays[kMost];  // Array i has kFirstSize << i counters, or is null.
  Notes* notes;
  uint32_t size;  // Of the newest.
};

struct LaneState {
  Lane* lane;
  Supply nodes, bins, waits;
  Table<uint32_t> bin_index;  // From a site and a bucket to the offset of a Bin.
  TimelineCursor timeline;
  Ledger ledger;
  CounterArrays counters;
  uint32_t outside;  // A transparent node, for the time when no call is open.
  uint64_t random;
  uint64_t test_case;  // A SpanName's key, or zero.
  uint32_t module_replacements;
  const int* awaited_holder;  // Where the lock that it waits for names its holder, or null.

  uint32_t offset() const { return g_store.offset_of(lane); }
};

inline LaneState& lane_of(Thread& thread) { return thread.state<LaneState>(); }
inline Node& node_at(uint32_t offset) { return g_store.at<Node>(offset); }
inline bool is_transparent(const Node& node) { return Site::module(node.site) == Site::kTransparent; }
inline bool is_pathless(const Node& node) { return (node.flags & Node::kPathless) != 0; }

// The recorder's own flags in a Frame's state.
inline constexpr uint64_t kDrawn = Frame::kFirstSinkFlag;  // It may go on the timeline, as may its callers.
inline constexpr uint64_t kSampled = kDrawn << 1;          // Counted, and measured on behalf of other calls.

}  // namespace xraykit::runtime
