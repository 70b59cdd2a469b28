// Perfetto's own format: TrackEvent packets, with each name written once.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/timeline.h"
#include "model/profile.h"
#include "model/trace.h"
#include "support/output.h"
#include "write/unique_ids.h"

namespace xraykit {

// Writes the profile's timeline. Returns what was left out.
Notes write_perfetto(const Profile& profile, const TimelineLimits& limits, Output& out);

// Streams every call of a log.
Notes write_perfetto(const Trace& trace, Output& out);

// Writes calls as they come, in memory that follows only the number of threads and functions.
// `profile` names those. Times are nanoseconds.
class PerfettoWriter {
 public:
  PerfettoWriter(const Profile& profile, Output& out);

  void begin(uint32_t thread, uint64_t time, FunctionId function, std::string_view detail = {});
  void end(uint32_t thread, uint64_t time);
  void mark(uint32_t thread, uint64_t time, std::string_view name);
  void flush();  // Call it last.

 private:
  void describe_process(uint32_t process);
  void describe_thread(uint32_t thread);
  void describe_function(FunctionId function);
  template <typename AddFields>
  void add_event(uint32_t thread, uint64_t time, uint32_t type, AddFields add_fields);

  const Profile& profile_;
  Output& out_;
  std::string bytes_;
  UniqueIds process_ids_, thread_ids_;
  std::vector<uint32_t> pids_;  // By process; zero until it is described.
  std::vector<bool> described_threads_, described_functions_;
};

}  // namespace xraykit
