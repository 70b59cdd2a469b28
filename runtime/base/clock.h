// The process's one clock: the CPU's counter where that is steady, else CLOCK_MONOTONIC.
#pragma once

#include <ctime>

#include "runtime/base/system.h"

namespace xraykit::runtime {

uint64_t read_clock(clockid_t clock);  // In nanoseconds; zero if there is no such clock.
inline uint64_t monotonic_nanoseconds() { return read_clock(CLOCK_MONOTONIC); }
inline uint64_t unix_nanoseconds() { return read_clock(CLOCK_REALTIME); }

class Clock {
 public:
  void start(bool allow_counter);

  // Before a sandbox begins. Where that allows no clock to be read, this one only creeps on.
  void expect_sandbox(bool keeps_counter);

  bool has_counter() const { return has_counter_; }
  uint64_t raw() const { return has_counter_ ? counter() : without_counter(); }
  static uint64_t counter() {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    uint64_t ticks;
    asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#endif
  }

  // Ticks since the origin, never zero.
  uint64_t now() const { return raw() - origin_; }
  uint64_t origin() const { return origin_; }
  uint64_t origin_nanoseconds() const { return origin_ns_; }

  // Measured from the origin to this moment, so it gets better as the program runs.
  uint64_t ticks_per_second() const;
  uint64_t ticks_in(uint64_t nanoseconds) const;

 private:
  struct Moment {
    uint64_t ticks, nanoseconds;
  };

  Moment read_both() const;
  uint64_t without_counter() const;

  bool has_counter_, lost_counter_;
  uint64_t rate_before_sandbox_;
  mutable uint64_t last_;
  uint64_t origin_, origin_ns_;
};

extern Clock g_clock;

}  // namespace xraykit::runtime
