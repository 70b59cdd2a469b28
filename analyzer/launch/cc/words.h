// Command lines, as lists of words.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xraykit {

using Words = std::vector<std::string>;

inline Words& operator+=(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline Words operator+(Words words, const Words& more) {
  words += more;
  return words;
}

// Leaves out empty pieces.
Words split_words(std::string_view text, std::string_view separators = " \t\r\n");

// The value of the first "OPTION VALUE" or "OPTION=VALUE".
std::optional<std::string> option_value(const Words& arguments, const std::string& option);

// Runs a command to its end and returns what it printed. If it fails, the error quotes that.
std::string output_of(const Words& command);

// Runs commands until one succeeds, and ends as that one does. Of those that fail, only the last is heard.
[[noreturn]] void become_first_success(const std::vector<Words>& commands);

// Replaces this process.
[[noreturn]] void become(const Words& command);

}  // namespace xraykit
