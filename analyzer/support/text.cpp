#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace xraykit {
namespace {

// Whether all of it is printable ASCII other than `a` and `b`. A report passes megabytes of names through
// this for each test, so it goes by blocks of a fixed size, which the compiler vectorises.
bool is_plain_ascii(std::string_view text, char a = 0, char b = 0) {
  constexpr size_t kBlock = 16;
  const auto is_odd = [=](char c) {
    return (static_cast<uint8_t>(c - ' ') >= 0x7f - ' ') | (c == a) | (c == b);
  };
  if (text.size() < kBlock) return std::ranges::none_of(text, is_odd);
  std::array<uint8_t, kBlock> odd{};
  for (size_t at = 0; at < text.size(); at += kBlock) {
    const char* block = text.data() + std::min(at, text.size() - kBlock);
    for (size_t i = 0; i < kBlock; ++i) odd[i] |= is_odd(block[i]);
  }
  return odd == decltype(odd){};
}

}  // namespace

std::string json_string(std::string_view text) {
  if (!is_plain_ascii(text, '"', '\\'))
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::string quoted(text.size() + 2, '"');
  text.copy(quoted.data() + 1, text.size());
  return quoted;
}

std::string valid_utf8(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  return nlohmann::json::parse(json_string(text)).get<std::string>();
}

std::string csv_field(std::string_view text) {
  std::string field = "\"";
  // "@(245a0)" is llvm-xray's name for a bare address, and no formula.
  if (text.find_first_of("=+-@\t\r") == 0 &&
      !(text.starts_with("@(") && text.find_first_not_of("0123456789abcdef)", 2) == std::string_view::npos))
    field += '\'';
  for (const char c : valid_utf8(text)) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char c : text)
    escaped += c == '&'   ? "&amp;"
               : c == '<' ? "&lt;"
               : c == '>' ? "&gt;"
               : c == '"' ? "&quot;"
                          : std::string(1, c);
  for (const char* no_character : {"\uFFFE", "\uFFFF"})
    replace_all(escaped, no_character, "\uFFFD");  // Not in XML.
  return escaped;
}

std::string printable(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string line;
  for (const char c : valid_utf8(text)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || byte == 0x7f)
      line += fmt::format("\\x{:02x}", byte);
    else
      line += c;
  }
  return line;
}

std::string ellipsized(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (text[bytes] & 0xc0) == 0x80) --bytes;
  return fmt::format("{}...", text.substr(0, bytes));
}

std::string lower_case(std::string text) {
  for (char& letter : text)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return text;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  size_t done = 0;
  for (size_t at = 0; (at = text.find(from, done)) != text.npos; done = at + from.size())
    result.append(text, done, at - done).append(to);
  if (done != 0) text = result.append(text, done);
}

std::string human_duration(uint64_t nanoseconds) {
  if (nanoseconds < 1000) return fmt::format("{} ns", nanoseconds);
  constexpr std::array kUnits = {"us", "ms", "s"};
  double value = static_cast<double>(nanoseconds) / 1000;
  size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < kUnits.size(); ++unit) value /= 1000;
  return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, kUnits[unit]);
}

std::string human_count(uint64_t count) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

}  // namespace xraykit
