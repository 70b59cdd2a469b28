// The process's one clock: the CPU's counter where that is steady, else CLOCK_MONOTONIC.
#pragma once

#include "runtime/base/system.h"

namespace xraykit::runtime {

uint64_t monotonic_nanoseconds();
uint64_t unix_nanoseconds();

class Clock {
 public:
  void start(bool allow_counter);

  uint64_t raw() const {
    if (__builtin_expect(!has_counter_, 0)) return monotonic_nanoseconds();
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

  // The kernel's coarse clock, as seconds and nanoseconds, which costs a hook two loads and no call.
  // Where it could not be found, the words never change and the step is zero.
  const volatile uint64_t* coarse_words() const { return coarse_; }
  uint64_t coarse_step_nanoseconds() const { return coarse_step_ns_; }
  // Nanoseconds alone would repeat after a sleep of whole seconds.
  uint64_t coarse_tick() const { return coarse_[0] + coarse_[1]; }

 private:
  struct Moment {
    uint64_t ticks, nanoseconds;
  };

  Moment read_both() const;
  void find_coarse_words();

  bool has_counter_;
  uint64_t origin_, origin_ns_;
  const volatile uint64_t* coarse_;
  uint64_t coarse_step_ns_;
};

extern Clock g_clock;

}  // namespace xraykit::runtime
