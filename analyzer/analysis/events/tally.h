// Adds up a stream of events into a profile.
#pragma once

#include <optional>

#include "analysis/events/call_matcher.h"
#include "analysis/timeline.h"
#include "model/trace.h"

namespace xraykit {

struct TallyOptions {
  MatchOptions matching;
  bool latencies = true;  // Whether to fill in the histograms.
  std::optional<TimelineLimits> timeline = TimelineLimits{.max_events = kViewerLimits.max_events};
};

// Times stay in the trace's ticks. Moments are CLOCK_MONOTONIC, in those ticks, where the trace's context
// tells.
Profile tally_trace(const Trace& trace, const TallyOptions& options = {});

}  // namespace xraykit
