#include "support/words.h"

namespace xraykit {

Words split_words(std::string_view text, std::string_view separators) {
  Words words;
  for (size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const size_t end = text.find_first_of(separators, start);
    words.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

std::optional<std::string> option_value(const Words& arguments, const std::string& option) {
  std::optional<std::string> value;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (word->starts_with(option + '=')) value = word->substr(option.size() + 1);
    if (*word == option && word + 1 != arguments.end()) value = word[1];
  }
  return value;
}

}  // namespace xraykit
