#pragma once

#include "build_trace/build_summary.h"
#include "support/output.h"

namespace xraykit {

// For people: at most `places` rows in each list, and long names cut unless `full_names`.
void write_build_summary_text(const BuildSummary& summary, size_t places, bool full_names, Output& out);

// docs/time-traces.md lists its members.
void write_build_summary_json(const BuildSummary& summary, Output& out);

}  // namespace xraykit
