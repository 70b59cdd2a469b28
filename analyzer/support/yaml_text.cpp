#include "support/yaml_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/text.h"

namespace xraykit {
namespace {

using namespace std::string_view_literals;

bool needs_escape(char c) { return (c < ' ' && c != '\t') || c >= 0x7f; }

bool is_plain_character(char c) {
  return (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z') || "_-^. \t"sv.contains(c);
}

bool reads_as_another_type(std::string_view text) {
  constexpr std::array kWords = {"null"sv, "Null"sv,  "NULL"sv,  "true"sv,  "True"sv,
                                 "TRUE"sv, "false"sv, "False"sv, "FALSE"sv, ".inf"sv,
                                 ".Inf"sv, ".INF"sv,  ".nan"sv,  ".NaN"sv,  ".NAN"sv};
  if (std::ranges::contains(kWords, text) || text.starts_with("0o")) return true;
  if (text.find_first_of("0123456789.") != 0) return false;
  const std::string terminated(text);
  char* end = nullptr;
  std::strtod(terminated.c_str(), &end);
  return *end == '\0';
}

// Characters that are valid UTF-8, but that YAML forbids or takes for a line break. Returns 0 for others.
unsigned awkward_character(std::string_view rest) {
  if (rest.starts_with('\xc2') && static_cast<uint8_t>(rest[1]) <= 0xa0) return static_cast<uint8_t>(rest[1]);
  constexpr std::array<std::pair<std::string_view, unsigned>, 5> kOthers = {{{"\u2028", 0x2028},
                                                                             {"\u2029", 0x2029},
                                                                             {"\ufeff", 0xfeff},
                                                                             {"\xef\xbf\xbe", 0xfffe},
                                                                             {"\xef\xbf\xbf", 0xffff}}};
  for (const auto& [bytes, code] : kOthers)
    if (rest.starts_with(bytes)) return code;
  return 0;
}

std::string double_quoted(std::string_view text) {
  constexpr std::string_view kNamed = "\0\a\b\t\n\v\f\r\x1b\"\\"sv, kNames = "0abtnvfre\"\\";
  const bool is_utf8 = valid_utf8(text) == text;
  std::string scalar = "\"";
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<uint8_t>(text[at]);
    if (const size_t named = kNamed.find(text[at]); named != std::string_view::npos) {
      scalar += {'\\', kNames[named]};
    } else if (const unsigned code = is_utf8 ? awkward_character(text.substr(at)) : 0) {
      scalar += fmt::format("\\u{:04X}", code);
      at += code < 0x800 ? 1 : 2;
    } else if (byte < ' ' || byte == 0x7f || (byte > 0x7f && !is_utf8)) {
      scalar += fmt::format("\\x{:02X}", byte);
    } else {
      scalar += text[at];
    }
  }
  return scalar + '"';
}

}  // namespace

std::string yaml_scalar(std::string_view text) {
  if (std::ranges::any_of(text, needs_escape)) return double_quoted(text);
  if (!text.empty() && std::ranges::all_of(text, is_plain_character) && text.find_first_of("- \t") != 0 &&
      text.find_last_of(" \t") != text.size() - 1 && !reads_as_another_type(text))
    return std::string(text);
  std::string scalar = "'";
  for (size_t quote = 0; (quote = text.find('\'')) != std::string_view::npos; text.remove_prefix(quote + 1))
    scalar.append(text.substr(0, quote)).append("''");
  return scalar.append(text) + '\'';
}

}  // namespace xraykit
