// Folds a stream of events into a profile.
#pragma once

#include <optional>

#include "model/events/call_matcher.h"
#include "model/events/trace.h"
#include "model/timeline.h"

namespace xraykit {

struct FoldOptions {
  MatchOptions matching;
  bool latencies = true;  // Whether to fill in the histograms.
  std::optional<TimelineLimits> timeline = TimelineLimits{.max_events = kViewerLimits.max_events};
};

// Times stay in the trace's ticks. Moments are CLOCK_MONOTONIC, in those ticks, where the trace's context
// tells.
Profile fold_trace(const Trace& trace, const FoldOptions& options = {});

}  // namespace xraykit
