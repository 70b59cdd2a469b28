// Durations and sizes as people type them, parsed alike by the runtime and the analyzer.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace xraykit::formats {

struct Unit {
  std::string_view suffix;
  uint64_t scale;
};

constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

constexpr bool equals_ignoring_case(std::string_view text, std::string_view lower) {
  if (text.size() != lower.size()) return false;
  for (size_t i = 0; i < text.size(); ++i)
    if ((text[i] >= 'A' && text[i] <= 'Z' ? text[i] + ('a' - 'A') : text[i]) != lower[i]) return false;
  return true;
}

// A decimal number and one of `units`. No floating point: the runtime may not touch those registers.
constexpr std::optional<uint64_t> parse_quantity(std::string_view text, std::initializer_list<Unit> units) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  uint64_t digits = 0, divisor = 1;
  bool any_digit = false, after_point = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (c == '.' && !after_point) {
      after_point = true;
    } else if (c >= '0' && c <= '9') {
      if (digits >= UINT64_MAX / 10 || divisor >= UINT64_MAX / 10) return std::nullopt;
      digits = digits * 10 + static_cast<uint64_t>(c - '0');
      if (after_point) divisor *= 10;
      any_digit = true;
    } else {
      break;
    }
  }
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  for (const Unit& unit : units) {
    uint64_t scaled = 0;
    if (any_digit && equals_ignoring_case(text, unit.suffix) &&
        !__builtin_mul_overflow(digits, unit.scale, &scaled))
      return scaled / divisor;
  }
  return std::nullopt;
}

// In nanoseconds. A bare number is microseconds, as in -ftime-trace-granularity.
constexpr std::optional<uint64_t> parse_duration(std::string_view text) {
  return parse_quantity(
      text, {{"", 1'000}, {"ns", 1}, {"us", 1'000}, {"µs", 1'000}, {"ms", 1'000'000}, {"s", 1'000'000'000}});
}

constexpr std::optional<uint64_t> parse_size(std::string_view text) {
  constexpr uint64_t kK = 1 << 10, kM = 1 << 20, kG = 1 << 30;
  return parse_quantity(text, {{"", 1}, {"k", kK}, {"kb", kK}, {"m", kM}, {"mb", kM}, {"g", kG}, {"gb", kG}});
}

}  // namespace xraykit::formats
