// Where a recording of version 1, which xraykit 0.1.0 wrote, differs from today's (formats/recording.h).
//
// That recorder timed a random sample of each hot path's calls, with their callees, and kept measurements of
// its hooks' cost in the header. A block's header had 32 bytes, and records had fixed sizes.
#pragma once

#include <cstdint>

#include "formats/recording.h"

namespace xraykit::recording::v1 {

inline constexpr uint32_t kBlockHeaderSize = 32;

// What the hooks cost, in 1/256 ticks a call. "Inside" is the part that falls within the call's own time.
struct Calibration {
  static constexpr uint32_t kScale = 256;
  uint32_t untimed;
  uint32_t timed, timed_inside;
  uint32_t sampled, sampled_inside;  // Dearer than a run of timed calls: the branches to it mispredict.
  uint32_t untimed_among_many;       // With a thousand paths in use rather than one. Zero if not measured.
};

struct Header {
  static constexpr uint32_t kCalibrations = 32;

  char magic[8];
  uint32_t version, used, pid, parent_pid;
  formats::recording::Ending ending;
  uint32_t flags, growth_error;
  uint32_t calibration_count;  // Ever taken; `calibrations` is a ring.
  uint64_t size_limit, origin_ns, origin_unix_ns, ticks_per_second, start, end, lost_calls, dropped_marks;
  uint64_t unused[3];
  Calibration calibrations[kCalibrations];
};

struct Lane {
  uint32_t tid, threads, outer, frames;
  char name[16];
  uint64_t last_activity, shortest_span, dropped_bins;
  uint64_t is_calibration;  // The hooks were measured on it, and it is no thread of the program's.
};

struct Node {
  constexpr uint64_t count() const { return calls >> 8; }

  uint64_t calls, unused_1, site;
  uint32_t parent;
  uint16_t unused_2, flags;
  uint32_t unused_3[2], sampled_calls, unused_4;
  uint64_t exact_calls, exact_ticks;       // Calls that stand for themselves alone.
  uint64_t sampled_weight, sampled_ticks;  // Sums of period, and of period times duration.
  uint64_t min, max;
  // Time in pathless callees; for a pathless node, time inside another call of its own function.
  uint64_t pathless_ticks;
  uint64_t tracer_ticks;  // Of its self time, spent on the tracer's rare work, such as growing the file.
};

struct Frame {
  uint64_t slot;
  uint32_t return_address, unused_1, node, unused_2[3];
  uint64_t state;  // As today's, but every frame has a node, and one that was not timed may have no start.
};

static_assert(sizeof(Header) == 896 && sizeof(Lane) == 64 && sizeof(Node) == 112 && sizeof(Frame) == 40);

}  // namespace xraykit::recording::v1
