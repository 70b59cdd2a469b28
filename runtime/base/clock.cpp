#include "runtime/base/clock.h"

#include <ctime>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "runtime/base/text.h"

namespace xraykit::runtime {
namespace {

constexpr uint64_t kSecond = 1'000'000'000;

timespec read_clock(clockid_t clock) {
  timespec time = {};
  sys(SYS_clock_gettime, clock, &time);
  return time;
}

uint64_t nanoseconds_of(const timespec& time) {
  return static_cast<uint64_t>(time.tv_sec) * kSecond + static_cast<uint64_t>(time.tv_nsec);
}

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

const volatile uint64_t* find_in_page(uintptr_t page) {
  const auto* words = reinterpret_cast<const volatile uint64_t*>(page);
  for (;;) {
    const timespec coarse = read_clock(CLOCK_MONOTONIC_COARSE);
    for (size_t i = 0; i + 1 < page_size() / sizeof *words; ++i)
      if (words[i] == static_cast<uint64_t>(coarse.tv_sec) &&
          words[i + 1] == static_cast<uint64_t>(coarse.tv_nsec))
        return words + i;
    if (read_clock(CLOCK_MONOTONIC_COARSE).tv_nsec == coarse.tv_nsec) return nullptr;
  }
}

// The kernel's data pages lie just below the vDSO, but so may the stack, where a search for the clock's value
// would find its own copy. Only the list of mappings tells them apart.
Range kernel_data_pages() {
  const File maps("/proc/self/maps", O_RDONLY);
  Text<128> line;
  char buffer[512];
  for (long size; (size = sys(SYS_read, maps.fd(), buffer, sizeof buffer)) > 0;) {
    for (const char c : std::string_view(buffer, static_cast<size_t>(size))) {
      if (c != '\n') {
        line << c;
      } else if (std::string_view rest = line; same(after_last(line, ' '), "[vvar]") && !line.cut()) {
        return {parse_hex(take_field(rest, '-')), parse_hex(take_field(rest, ' '))};
      } else {
        line.clear();
      }
    }
  }
  return {};
}

}  // namespace

constinit Clock g_clock = {};

uint64_t monotonic_nanoseconds() { return nanoseconds_of(read_clock(CLOCK_MONOTONIC)); }

uint64_t unix_nanoseconds() { return nanoseconds_of(read_clock(CLOCK_REALTIME)); }

void Clock::start(bool allow_counter) {
  has_counter_ = allow_counter && counter_is_steady();
  const Moment origin = read_both();
  origin_ = origin.ticks - 1;
  origin_ns_ = origin.nanoseconds;
  find_coarse_words();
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
  if (!has_counter_) return kSecond;
  constexpr uint64_t kShortestBaseline = 50'000;  // Gives about 0.1%.
  Moment moment = read_both();
  while (moment.nanoseconds - origin_ns_ < kShortestBaseline) moment = read_both();
  return scale(moment.ticks - origin_, kSecond, moment.nanoseconds - origin_ns_);
}

uint64_t Clock::ticks_in(uint64_t nanoseconds) const {
  return scale(nanoseconds, ticks_per_second(), kSecond);
}

// The pages' layout changes between releases, so look for the value rather than at an offset.
void Clock::find_coarse_words() {
  static constexpr uint64_t kStill[2] = {};
  coarse_ = kStill;
  timespec step = {};
  if (sys(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &step) != 0) return;
  const Range pages = kernel_data_pages();
  for (uintptr_t page = pages.begin; page < pages.end; page += page_size()) {
    if (const volatile uint64_t* words = is_readable(page) ? find_in_page(page) : nullptr) {
      coarse_ = words;
      coarse_step_ns_ = static_cast<uint64_t>(step.tv_nsec);
      return;
    }
  }
}

}  // namespace xraykit::runtime
