// Finds what a mistyped word was meant to be, for the command line and the runtime's options alike.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace xraykit::formats {

constexpr size_t edit_distance(std::string_view a, std::string_view b) {
  constexpr size_t kLongest = 64;
  if (a.size() > kLongest || b.size() > kLongest) return kLongest;
  size_t row[kLongest + 1];
  for (size_t j = 0; j <= b.size(); ++j) row[j] = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + ((a[i - 1] | ' ') != (b[j - 1] | ' ') ? 1 : 0);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row[b.size()];
}

// The nearest candidate, or nothing if none is near.
template <typename Words>
constexpr std::string_view nearest_word(std::string_view word, const Words& candidates) {
  std::string_view nearest;
  size_t limit = std::max<size_t>(3, word.size() * 2 / 3 + 1);
  for (const std::string_view candidate : candidates) {
    const size_t distance = edit_distance(word, candidate);
    if (distance < limit) {
      limit = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace xraykit::formats
