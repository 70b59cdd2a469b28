#include "wordcount.h"

#include <algorithm>
#include <sstream>

namespace {

long occurrences(const std::vector<std::string>& words, const std::string& word) {
  return std::count(words.begin(), words.end(), word);
}

}  // namespace

std::vector<std::string> split_words(const std::string& text) {
  std::vector<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

// Quadratic, which the report shows at once.
std::string most_common_word(const std::string& text) {
  const std::vector<std::string> words = split_words(text);
  std::string best;
  long best_count = 0;
  for (const std::string& word : words) {
    const long count = occurrences(words, word);
    if (count > best_count) {
      best = word;
      best_count = count;
    }
  }
  return best;
}
