// What the recorder keeps privately for each thread.
#pragma once

#include "runtime/base/clock.h"
#include "runtime/core/thread.h"
#include "runtime/recorder/store.h"

namespace xraykit::runtime {

using formats::recording::Lane;
using formats::recording::Node;
using formats::recording::Site;

struct TimelineCursor {
  uint32_t first_block, block, next, end;
  uint32_t capacity;  // In spans.
};

struct LaneState {
  Lane* lane;
  Pool nodes, bins;
  Table<uint32_t> bin_index;  // From a site and a bucket to the offset of a Bin.
  TimelineCursor timeline;
  uint64_t random;
  uint64_t timed_calls;
  uint64_t timed_calls_at_tick[2];  // At the last two ticks.
  long preemptions;
  bool was_preempted;  // Between the last two ticks.
  uint64_t test_case;
  uint32_t ticks;
  uint32_t module_replacements;
  uint8_t fixed_period;  // Zero to adapt.

  uint32_t offset() const { return g_store.offset_of(lane); }
};

inline LaneState& lane_of(Thread& thread) { return thread.state<LaneState>(); }
inline Node& node_at(uint32_t offset) { return g_store.at<Node>(offset); }
inline bool is_transparent(const Node& node) { return Site::module(node.site) == Site::kTransparent; }

inline void set_base(Thread& thread, uint32_t node) {
  thread.frames->node = node;
  thread.frames->context = node != 0 ? node_at(node).context : 0;
}

// The innermost frame, from `frame` down, that is a recorded call; null if there is none.
inline const Frame* recorded_frame(const Thread& thread, const Frame* frame) {
  if (frame == nullptr) return nullptr;
  for (;; --frame) {
    if (frame->node != 0 && !is_transparent(node_at(frame->node))) return frame;
    if (frame == thread.frames) return nullptr;
  }
}

// Books the time that its scope takes as the tracer's, within the self time of `frame`.
class TracerTime {
 public:
  TracerTime(const Thread& thread, const Frame* frame)
      : frame_(recorded_frame(thread, frame)), start_(g_clock.now()) {}
  TracerTime(const TracerTime&) = delete;
  TracerTime& operator=(const TracerTime&) = delete;
  ~TracerTime() {
    if (frame_ != nullptr) node_at(frame_->node).tracer_ticks += g_clock.now() - start_;
  }

 private:
  const Frame* frame_;
  uint64_t start_;
};

}  // namespace xraykit::runtime
