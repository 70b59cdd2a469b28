// Puts users' text (test, thread and function names) into other formats so that it stays text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace xraykit {

// Bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(std::string_view text);

// A JSON string, quotes included.
std::string json_string(std::string_view text);

// A quoted CSV field that a spreadsheet will not run as a formula.
std::string csv_field(std::string_view text);

// Text for HTML or XML. It must be printable() already.
std::string html_text(std::string_view text);

// One line that is safe on a terminal: valid UTF-8, with control characters written as \xNN.
std::string printable(std::string_view text);

// Past `bytes`, valid UTF-8 is cut at a character's edge and ends in "...".
std::string ellipsized(std::string_view text, size_t bytes);

// Of ASCII letters only.
std::string lower_case(std::string text);

void replace_all(std::string& text, std::string_view from, std::string_view to);

// Three significant digits and a unit: "1.23 ms".
std::string human_duration(uint64_t nanoseconds);

// "1,234,567".
std::string human_count(uint64_t count);

}  // namespace xraykit
