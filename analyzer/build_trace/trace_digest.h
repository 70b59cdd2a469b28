#pragma once

#include <string>
#include <vector>

#include "build_trace/ranking.h"
#include "read/time_trace/trace_file.h"

namespace xraykit {

// What one compilation adds to a build's summary, worked out before any lock is taken.
// Its text belongs to the trace or to itself.
struct TraceDigest {
  struct Include {
    std::string_view path;
    uint32_t depth;
    uint64_t time;
  };

  explicit TraceDigest(const TraceFile& trace);
  TraceDigest(const TraceDigest&) = delete;

  uint64_t time_in(std::string_view name) const;

  std::vector<NameTotal> totals;
  std::vector<NameTotal> passes;
  std::vector<Include> includes;  // Parents first.
  std::vector<Ranking::Item> templates;
  std::vector<Ranking::Item> template_families;  // No time for one inside another of its family.
  std::vector<Ranking::Item> functions;          // By mangled name, once each.

 private:
  void add_totals(const TraceFile& trace);
  void add_passes(const TraceFile& trace);
  void add_templates(const TraceFile& trace);
  void add_functions(const TraceFile& trace);

  std::string families_;  // End to end.
};

}  // namespace xraykit
