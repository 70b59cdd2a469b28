// What a file of trace events says, with pairs joined into spans and nothing else interpreted.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/name_totals.h"
#include "analysis/nesting.h"

namespace xraykit {

// Times are nanoseconds from the trace's beginning.
struct TraceFile {
  struct Event {
    int64_t start;
    int64_t end;
    uint32_t name;   // An index into `names`.
    uint32_t track;  // An index into `tracks`.
    size_t detail_at;
    uint32_t detail_size;
    bool async;  // From a b/e pair, which need not nest with the others.
  };
  struct Track {
    uint32_t pid;
    uint32_t tid;
    std::string name;
  };

  std::vector<std::string> names;
  std::vector<Track> tracks;
  std::vector<Event> spans;
  std::vector<Event> instants;
  std::string details;
  std::vector<NameTotal> totals;
  std::map<uint32_t, std::string> process_names;
  uint64_t beginning_unix_ns = 0;
  int64_t end = INT64_MIN;
  bool children_first = false;  // LLVM's order, which decides between spans of equal extent.
  bool made_by_us = false;
  uint64_t unpaired = 0;  // Beginnings and ends that had no partner, and spans of negative length.

  std::string_view detail(const Event& event) const {
    return std::string_view(details).substr(event.detail_at, event.detail_size);
  }
  // The index of `name`, or names.size().
  uint32_t name_id(std::string_view name) const;
  // Until the end of the last span.
  uint64_t length() const { return static_cast<uint64_t>(std::max<int64_t>(end, 0)); }
  // Span `index`, ready for nest().
  Interval interval(size_t index) const;
};

// Keeps its buffers from one file to the next.
class TraceFileParser {
 public:
  TraceFileParser();
  ~TraceFileParser();

  // The result lasts until the next call. Throws if the file holds no whole trace.
  const TraceFile& parse(const std::filesystem::path& path);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace xraykit
