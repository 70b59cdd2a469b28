// Chrome's trace JSON, for Perfetto, chrome://tracing and speedscope.
#pragma once

#include "analysis/timeline.h"
#include "model/profile.h"
#include "model/trace.h"
#include "support/output.h"

namespace xraykit {

// Writes the profile's timeline; a report passes kViewerLimits. The names of threads and processes count
// towards max_events. Returns what was left out, which the file says too.
Notes write_trace_event(const Profile& profile, TimelineLimits limits, Output& out);

// Writes every call of a trace, on all cores and in little memory. Returns what was repaired.
Notes write_trace_event(const Trace& trace, Output& out);

}  // namespace xraykit
