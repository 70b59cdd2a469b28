// The standard library's containers, sorting and regular expressions.
#include <algorithm>
#include <map>
#include <regex>
#include <string>
#include <unordered_map>
#include <vector>

extern "C" void workload(long rounds) {
  const std::regex pattern(R"(([a-z]+)-(\d+))");
  for (long round = 0; round < rounds; ++round) {
    std::map<std::string, int> ordered;
    std::unordered_map<int, std::string> hashed;
    std::vector<std::string> words;
    for (int i = 0; i < 100; ++i) {
      words.push_back("word-" + std::to_string((i * 7919L + round) % 1009));
      if (std::smatch match; i % 4 == 0 && std::regex_match(words.back(), match, pattern))
        hashed[i] = match[2];
      ++ordered[words.back()];
    }
    std::sort(words.begin(), words.end());
  }
}
