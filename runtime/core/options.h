// What the XRAYKIT_ variables ask for.
#pragma once

#include <string_view>

#include "runtime/base/text.h"

namespace xraykit::runtime {

struct Options {
  static constexpr size_t kMostFilters = 256;

  Path directory;
  Path time_trace;
  uint64_t granularity_ns;
  std::string_view analyzer, search_path, watcher;
  bool time_all;
  bool use_counter;
  bool record_arguments, record_messages;
  bool watch_signals;
  uint64_t max_size;
  uint64_t max_log_size;
  uint64_t timeline_spans;
  uint64_t timed_calls;
  uint32_t runner_pid;
  const char* filters[kMostFilters];  // As the analyzer takes them: "--exclude=std::*".
  size_t filter_count;

  void read_environment();
};

extern Options g_options;

// Whether any variable is set that gives the runtime something to do.
bool environment_asks_for_tracing();

}  // namespace xraykit::runtime
