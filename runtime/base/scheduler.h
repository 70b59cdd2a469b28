// What the kernel knows of processes, and of a thread's time on and off the processor.
#pragma once

#include <sys/resource.h>

#include "runtime/base/clock.h"
#include "runtime/base/text.h"

namespace xraykit::runtime {

// Of a thread of this process; zero stands for the caller. The id is that of pthread_getcpuclockid.
inline uint64_t cpu_nanoseconds(uint32_t tid = 0) {
  return read_clock(static_cast<clockid_t>(~tid << 3 | 6));
}

struct ProcessIds {
  uint32_t own, parent;  // Zero if there is no such process.
};

// `process` is a number or "self".
inline ProcessIds process_ids(std::string_view process) {
  Text<32> path;
  char buffer[128];
  std::string_view line =
      File((path << "/proc/" << process << "/stat").c_str(), O_RDONLY).read(buffer, sizeof buffer);
  std::string_view rest = after(after_last(line, ')'), 3);  // "PID (NAME) S PARENT"
  return {static_cast<uint32_t>(parse_digits(take_field(line, ' '), 10)),
          static_cast<uint32_t>(parse_digits(take_field(rest, ' '), 10))};
}

// How often this thread has given up the processor of its own accord, to sleep or to block.
inline long times_blocked() {
  rusage usage = {};
  sys(SYS_getrusage, RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

// How long this thread has been ready to run and has had no processor. It takes a descriptor for a moment.
inline uint64_t queued_nanoseconds() {
  char buffer[64];
  std::string_view fields = File("/proc/thread-self/schedstat", O_RDONLY).read(buffer, sizeof buffer);
  take_field(fields, ' ');
  return parse_digits(take_field(fields, ' '), 10);
}

}  // namespace xraykit::runtime
