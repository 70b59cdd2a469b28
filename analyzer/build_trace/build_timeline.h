#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "build_trace/read/build_tree.h"
#include "model/notes.h"
#include "read/time_trace/trace_file.h"
#include "write/time_trace.h"

namespace xraykit {

// A whole build as one time trace: a lane for each parallel job, with each compiler's spans inside its job.
// It holds the longest spans that fit a budget, so its memory does not follow the size of the build.
class BuildTimeline {
 public:
  BuildTimeline(size_t jobs, uint64_t granularity_ns, uint64_t most_spans);

  // May be called from several threads.
  void add(size_t index, const BuildJob& job, const TraceFile& trace);

  // `labels` name the jobs; one without a label is left out. Returns what the budget dropped.
  Notes write(std::span<const BuildJob> jobs, std::span<const std::string> labels,
              std::span<const NameTotal> totals, Output& output);

 private:
  struct Kept {
    Interval interval;  // From the start of its job.
    size_t job;
    size_t text_at;  // Its name, then its detail.
    uint32_t name_size;
    uint32_t text_size;
  };

  uint64_t most_bytes() const;
  void fit_budget();
  void write_spans(size_t job, TimeTraceWriter::Track lane, uint64_t start, TimeTraceWriter& writer) const;

  const uint64_t granularity_;
  const uint64_t most_spans_;
  std::mutex mutex_;
  std::vector<Kept> spans_;
  std::string text_;
  uint64_t shortest_;  // Rises from the granularity as the budget is used up.
};

}  // namespace xraykit
