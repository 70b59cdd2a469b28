#include "analysis/repeats.h"

namespace xraykit {

void append_collapsed(LastCalls& to, std::span<const std::string_view> calls) {
  constexpr size_t kLongestPattern = 32;
  while (!calls.empty()) {
    // The pattern whose repeats cover most, and of those the shortest.
    size_t length = 1, times = 1;
    for (size_t tried = 1; tried <= kLongestPattern && 2 * tried <= calls.size(); ++tried) {
      size_t end = tried;
      while (end < calls.size() && calls[end] == calls[end - tried]) ++end;
      if (end / tried < 2 || end / tried * tried <= length * times) continue;
      length = tried;
      times = end / tried;
    }
    to.push_back({{calls.begin(), calls.begin() + static_cast<ptrdiff_t>(length)}, times});
    calls = calls.subspan(length * times);
  }
}

}  // namespace xraykit
