// One short GoogleTest case, run as many tests: CASE in the environment picks its input.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>
#include <vector>

static std::map<std::string, int> count_words(const std::string& text) {
  std::istringstream words(text);
  std::map<std::string, int> counts;
  for (std::string word; words >> word;) ++counts[word];
  return counts;
}

TEST(Words, AreCounted) {
  const int repeats = 1 + std::atoi(std::getenv("CASE")) % 20;
  std::string text;
  for (int i = 0; i < repeats; ++i) text += "to be or not to be " + std::to_string(i) + " ";
  const auto counts = count_words(text);
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::sort(ranked.begin(), ranked.end(), [](auto& a, auto& b) { return a.second > b.second; });
  EXPECT_EQ(counts.at("not"), repeats);
  EXPECT_EQ(ranked.front().second, 2 * repeats);
}
