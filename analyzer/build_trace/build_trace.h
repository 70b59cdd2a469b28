#pragma once

#include <cstdint>
#include <filesystem>

#include "build_trace/build_summary.h"

namespace xraykit {

struct BuildTraceRequest {
  std::filesystem::path directory;
  std::filesystem::path project_root;  // Files inside it are named relative to it.
  size_t places = 0;                   // How long the rankings are.
  std::filesystem::path timeline;      // Where to write the merged timeline; empty for none.
  uint64_t granularity_ns = 0;
  uint64_t most_spans = 0;
};

// Reads each of a build's traces once. Throws if there is neither a trace nor a Ninja log.
BuildSummary trace_build(const BuildTraceRequest& request);

}  // namespace xraykit
