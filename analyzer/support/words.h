// Command lines, as lists of words.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xraykit {

using Words = std::vector<std::string>;

inline Words& operator+=(Words& words, const Words& more) {
  words.append_range(more);
  return words;
}

inline Words operator+(Words words, const Words& more) {
  words += more;
  return words;
}

// Leaves out empty pieces.
Words split_words(std::string_view text, std::string_view separators = " \t\r\n");

// The value of the last "OPTION VALUE" or "OPTION=VALUE".
std::optional<std::string> option_value(const Words& arguments, const std::string& option);

}  // namespace xraykit
