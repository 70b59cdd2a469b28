#include "runtime/base/coarse_clock.h"

#include <ctime>

#include "runtime/base/text.h"

namespace xraykit::runtime {
namespace {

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
        return {parse_digits(take_field(rest, '-'), 16), parse_digits(take_field(rest, ' '), 16)};
      } else {
        line.clear();
      }
    }
  }
  return {};
}

timespec coarse_time(clockid_t clock) {
  timespec time = {};
  sys(SYS_clock_gettime, clock, &time);
  return time;
}

// The pages' layout changes between releases, so look for the values rather than at an offset. In all of
// them, the coarse wall clock's nanoseconds come just before the coarse monotonic clock's seconds.
// Nanoseconds alone would repeat after a sleep of whole seconds, so the word lies across the two.
const void* find_in_page(uintptr_t page) {
  const auto* words = reinterpret_cast<const volatile long*>(page);
  for (;;) {
    const timespec monotonic = coarse_time(CLOCK_MONOTONIC_COARSE), wall = coarse_time(CLOCK_REALTIME_COARSE);
    for (size_t i = 0; i + 2 < page_size() / sizeof *words; ++i)
      if (words[i] == wall.tv_nsec && words[i + 1] == monotonic.tv_sec && words[i + 2] == monotonic.tv_nsec)
        return reinterpret_cast<const void*>(page + i * sizeof *words + 1);
    if (coarse_time(CLOCK_MONOTONIC_COARSE).tv_nsec == monotonic.tv_nsec) return nullptr;
  }
}

}  // namespace

CoarseClock find_coarse_clock() {
  timespec step = {};
  if (sys(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &step) != 0) return {};
  const Range pages = kernel_data_pages();
  for (uintptr_t page = pages.begin; page < pages.end; page += page_size())
    if (const void* word = is_readable(page) ? find_in_page(page) : nullptr)
      return {word, static_cast<uint64_t>(step.tv_nsec)};
  return {};
}

}  // namespace xraykit::runtime
