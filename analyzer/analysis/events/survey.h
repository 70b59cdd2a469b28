// What a streaming writer must know before it starts, from a first pass over a trace.
#pragma once

#include "analysis/events/call_matcher.h"

namespace xraykit {

struct NumberedCall {
  uint64_t number = 0;  // In order of entry.
};

struct Survey {
  using Call = NumberedCall;

  Call enter(Whereabouts where, int32_t id, Call&) {
    functions(id);
    start = std::min(start, where.now);
    depth = std::max(depth, where.depth + 1);
    return {calls++};
  }

  void leave(Whereabouts where, const Call& call, uint64_t, CallEnd) {
    if (call.number < first_of_batch) late_ends.emplace_back(call.number, where.now);
  }

  void detail(Whereabouts where, const Event& event, const EventBatch&) {
    start = std::min(start, std::max(where.now, event.tsc));
    ++marks;
  }

  IdIndex functions;
  uint64_t start = UINT64_MAX;
  uint32_t depth = 0;
  uint64_t calls = 0, marks = 0, first_of_batch = 0;
  std::vector<std::pair<uint64_t, uint64_t>> late_ends;  // Calls that outlive their batch, and when they end.
  Profile outline;
};

Survey survey_trace(const Trace& trace);

}  // namespace xraykit
