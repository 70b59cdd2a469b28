#include "names/name_pieces.h"

#include <algorithm>
#include <string>

namespace xraykit {
namespace {

using Kind = NamePiece::Kind;

constexpr size_t kUsualPieces = 16;

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

NamePiece first_token(std::string_view text) {
  const auto length = static_cast<size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin());
  if (text.substr(0, length) == "operator")
    return {Kind::kOperator, text.substr(0, length + operator_symbol_length(text.substr(length)))};
  if (length > 0) return {Kind::kWord, text.substr(0, length)};
  return {Kind::kOther, text.substr(0, text.starts_with("::") ? 2 : 1)};
}

// Template arguments may hold expressions, where '<' compares or shifts: "(N)<(8)", "N <= 8".
bool opens_template(std::string_view name, size_t at) {
  if (at == 0 || name.substr(at + 1).starts_with('=') || name.substr(at + 1).starts_with(' ')) return false;
  if (name[at - 1] == ')') return name.substr(0, at).ends_with("operator()");
  return !name.substr(0, at).ends_with(")<");
}

bool opens_group(std::string_view name, size_t at) {
  return name[at] == '(' || name[at] == '[' || name[at] == '{' ||
         (name[at] == '<' && opens_template(name, at));
}

}  // namespace

size_t operator_symbol_length(std::string_view rest) {
  // LLVM spells operator< <int> without the space.
  if (rest.starts_with("<<") && rest.size() > 2 && is_word_character(rest[2])) return 1;
  for (const std::string_view symbol :
       {"<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">"})
    if (rest.starts_with(symbol)) return symbol.size();
  return std::min(rest.find_first_not_of("+-*/%^&|~!=,"), rest.size());
}

// Names run to kilobytes, nearly all of it inside brackets, so this looks at single characters.
size_t end_of_group(std::string_view name, size_t at) {
  std::string awaited;  // The closing brackets, innermost last.
  for (; at < name.size(); ++at) {
    switch (const char c = name[at]) {
      case 'o':
        if (name.substr(at).starts_with("operator") && !is_word_character(name[at - 1]))
          at += first_token(name.substr(at)).text.size() - 1;
        continue;
      case '<':
        if (awaited.empty() || opens_template(name, at)) awaited += '>';
        continue;
      case '(':
      case '[':
      case '{':
        awaited += c == '(' ? ')' : c == '[' ? ']' : '}';
        continue;
      case '>':
        if (awaited.back() == '>' && name[at - 1] != '-') awaited.pop_back();
        break;
      case ')':
      case ']':
      case '}':
        while (awaited.ends_with('>')) awaited.pop_back();  // They were comparisons after all.
        if (!awaited.ends_with(c)) return std::string_view::npos;
        awaited.pop_back();
        break;
      default:
        continue;
    }
    if (awaited.empty()) return at + 1;
  }
  return std::string_view::npos;
}

std::vector<NamePiece> split_name(std::string_view name) {
  std::vector<NamePiece> pieces;
  pieces.reserve(kUsualPieces);
  for (size_t at = 0; at < name.size(); at += pieces.back().text.size()) {
    if (!opens_group(name, at)) {
      pieces.push_back(first_token(name.substr(at)));
      continue;
    }
    const size_t end = end_of_group(name, at);
    if (end == std::string_view::npos) return {};
    pieces.push_back({Kind::kGroup, name.substr(at, end - at)});
  }
  return pieces;
}

}  // namespace xraykit
