#pragma once

#include <functional>
#include <vector>

#include "build_trace/read/build_tree.h"
#include "read/time_trace/trace_file.h"

namespace xraykit {

using CompilerTraceVisitor = std::function<void(size_t job, const TraceFile& trace, unsigned worker)>;

// Parses the jobs' traces in parallel, and visits those that are a compiler's, whole and current; the others
// are cleared from their jobs. A job learns its source, and its times if Ninja gave none.
void visit_compiler_traces(std::vector<BuildJob>& jobs, const CompilerTraceVisitor& visit);

}  // namespace xraykit
