// Writes formats/time_trace.h.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "analysis/name_totals.h"
#include "model/profile.h"
#include "support/json_writer.h"

namespace xraykit {

// The profile's timelines without the spans shorter than the granularity. Total rows cover every call.
// Only the largest `most_totals` rows are written; the result is how many that left out.
size_t write_time_trace(const Profile& profile, uint64_t granularity_ns, Output& output,
                        size_t most_totals = SIZE_MAX);

// XRAYKIT_TIME_TRACE_GRANULARITY in nanoseconds, or the default. Throws, naming it, if it is no duration.
uint64_t granularity_from_environment();

// The parts of a file, to be given in the order in which they are declared.
class TimeTraceWriter {
 public:
  struct Track {
    uint32_t pid;
    uint32_t tid;
  };

  explicit TimeTraceWriter(Output& output);

  // Takes a track's spans parents first, with times in nanoseconds from the trace's beginning.
  void span(Track track, uint32_t depth, uint64_t start, uint64_t end, std::string_view name,
            std::string_view detail);
  // Writes the spans held at `depth` and below; their text must last until then.
  void close_spans(uint32_t depth);
  void instant(Track track, uint64_t time, std::string_view name);
  // Each row gets a thread of its own, counting up from `first`.
  void totals(Track first, std::span<const NameTotal> totals);
  void process_name(Track track, std::string_view name);
  void thread_name(Track track, std::string_view name);
  void finish(uint64_t beginning_unix_ns);

 private:
  void metadata(Track track, std::string_view kind, const JsonText& arguments);

  struct OpenSpan {
    Track track;
    uint64_t start, end;
    std::string_view name, detail;
    std::string twins;  // The events of its descendants that have its extent, to be written after it.
  };

  JsonWriter json_;
  std::vector<OpenSpan> open_;  // Held back until their children are written.
};

}  // namespace xraykit
