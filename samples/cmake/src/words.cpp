#include <algorithm>
#include <cctype>

#include "catalog/catalog.h"

namespace catalog {
namespace {

// The slow part: it works out the same suffixes again and again.
int distance_of_suffixes(const char* a, const char* b) {
  if (*a == '\0' && *b == '\0') return 0;
  if (*a == '\0') return 1 + distance_of_suffixes(a, b + 1);
  if (*b == '\0') return 1 + distance_of_suffixes(a + 1, b);
  if (*a == *b) return distance_of_suffixes(a + 1, b + 1);
  const int without_a = distance_of_suffixes(a + 1, b);
  const int without_b = distance_of_suffixes(a, b + 1);
  return 1 + std::min(distance_of_suffixes(a + 1, b + 1), std::min(without_a, without_b));
}

}  // namespace

std::vector<std::string> split_words(const std::string& text) {
  std::vector<std::string> words(1);
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0) {
      words.back() += static_cast<char>(std::tolower(letter));
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

int edit_distance(const std::string& a, const std::string& b) {
  return distance_of_suffixes(a.c_str(), b.c_str());
}

}  // namespace catalog
