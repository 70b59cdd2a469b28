#include "runtime/base/clock.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "runtime/base/text.h"

namespace xraykit::runtime {
namespace {

constexpr uint64_t kSecond = 1'000'000'000;

bool counter_is_steady() {
#if defined(__x86_64__)
  char source[8];
  const File choice("/sys/devices/system/clocksource/clocksource0/current_clocksource", O_RDONLY);
  if (same(choice.read(source, sizeof source), "tsc\n")) return true;
  constexpr unsigned kPowerLeaf = 0x80000007, kInvariantTsc = 1 << 8;
  unsigned a, b, c, d;
  return __get_cpuid(kPowerLeaf, &a, &b, &c, &d) != 0 && (d & kInvariantTsc) != 0;
#else
  return true;
#endif
}

// value * factor / divisor, without the 128-bit division that libgcc would have to supply.
uint64_t scale(uint64_t value, uint64_t factor, uint64_t divisor) {
  for (; divisor >> 31 != 0; divisor >>= 1) value >>= 1;
  return value / divisor * factor + value % divisor * factor / divisor;
}

}  // namespace

constinit Clock g_clock = {};

uint64_t read_clock(clockid_t clock) {
  timespec time = {};
  sys(SYS_clock_gettime, clock, &time);
  return static_cast<uint64_t>(time.tv_sec) * kSecond + static_cast<uint64_t>(time.tv_nsec);
}

void Clock::start(bool allow_counter) {
  has_counter_ = allow_counter && counter_is_steady();
  const Moment origin = read_both();
  origin_ = origin.ticks - 1;
  origin_ns_ = origin.nanoseconds;
}

void Clock::expect_sandbox(bool keeps_counter) {
  rate_before_sandbox_ = ticks_per_second();
  last_ = raw();
  lost_counter_ |= has_counter_ && !keeps_counter;
  has_counter_ &= keeps_counter;
}

uint64_t Clock::without_counter() const {
  const uint64_t now = lost_counter_ ? 0 : monotonic_nanoseconds();
  return now != 0 ? now : __atomic_add_fetch(&last_, 1, __ATOMIC_RELAXED);
}

// The tightest of a few tries, in case one was interrupted.
Clock::Moment Clock::read_both() const {
  Moment best = {};
  uint64_t narrowest = UINT64_MAX;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const uint64_t before = raw(), nanoseconds = monotonic_nanoseconds(), width = raw() - before;
    if (width < narrowest) best = {before + width / 2, nanoseconds};
    if (width < narrowest) narrowest = width;
  }
  return best;
}

uint64_t Clock::ticks_per_second() const {
  if (lost_counter_ || (g_is_sandboxed && rate_before_sandbox_ != 0 && monotonic_nanoseconds() == 0))
    return rate_before_sandbox_;
  if (!has_counter_) return kSecond;
  constexpr uint64_t kShortestBaseline = 50'000;  // Gives about 0.1%.
  Moment moment = read_both();
  while (moment.nanoseconds - origin_ns_ < kShortestBaseline) moment = read_both();
  return scale(moment.ticks - origin_, kSecond, moment.nanoseconds - origin_ns_);
}

uint64_t Clock::ticks_in(uint64_t nanoseconds) const {
  return scale(nanoseconds, ticks_per_second(), kSecond);
}

}  // namespace xraykit::runtime
