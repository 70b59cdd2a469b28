#include "model/name_pieces.h"

#include <algorithm>
#include <string>

namespace xraykit {
namespace {

using Kind = NamePiece::Kind;

constexpr std::string_view kOpeners = "<([{";
constexpr std::string_view kClosers = ">)]}";

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

// The length of the symbol that follows "operator", counting only symbols that hold a bracket.
size_t operator_symbol_length(std::string_view rest) {
  // LLVM spells operator< <int> without the space.
  if (rest.starts_with("<<") && rest.size() > 2 && is_word_character(rest[2])) return 1;
  for (const std::string_view symbol :
       {"<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">"})
    if (rest.starts_with(symbol)) return symbol.size();
  return std::min(rest.find_first_not_of("+-*/%^&|~!=,"), rest.size());
}

NamePiece first_token(std::string_view text) {
  const auto length = static_cast<size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin());
  if (text.substr(0, length) == "operator")
    return {Kind::kOperator, text.substr(0, length + operator_symbol_length(text.substr(length)))};
  if (length > 0) return {Kind::kWord, text.substr(0, length)};
  const bool pair = text.starts_with("::") || text.starts_with("->");
  return {Kind::kOther, text.substr(0, pair ? 2 : 1)};
}

// Template arguments may hold expressions, where '<' compares or shifts: "(N)<(8)", "N <= 8".
bool opens_template(std::string_view name, size_t at) {
  if (at == 0 || name.substr(at + 1).starts_with('=') || name.substr(at + 1).starts_with(' ')) return false;
  if (name[at - 1] == ')') return name.substr(0, at).ends_with("operator()");
  return !name.substr(0, at).ends_with(")<");
}

// The brackets that are open, innermost last.
class Nesting {
 public:
  bool empty() const { return open_.empty(); }

  // False if the bracket closes nothing.
  bool take(std::string_view name, size_t at) {
    const char c = name[at];
    if (kOpeners.find(c) != std::string_view::npos) {
      if (c != '<' || opens_template(name, at)) open_ += c;
    } else if (c == '>') {
      if (open_.ends_with('<')) open_.pop_back();
    } else if (const size_t pair = kClosers.find(c); pair != std::string_view::npos) {
      while (open_.ends_with('<')) open_.pop_back();  // They were comparisons after all.
      if (!open_.ends_with(kOpeners[pair])) return false;
      open_.pop_back();
    }
    return true;
  }

 private:
  std::string open_;
};

}  // namespace

std::vector<NamePiece> split_name(std::string_view name) {
  std::vector<NamePiece> pieces;
  Nesting nesting;
  size_t group_start = 0;
  for (size_t at = 0; at < name.size();) {
    const NamePiece token = first_token(name.substr(at));
    const bool was_outside = nesting.empty();
    if (token.kind == Kind::kOther && !nesting.take(name, at)) return {};
    if (was_outside) group_start = at;
    at += token.text.size();
    if (!nesting.empty()) continue;
    pieces.push_back(was_outside ? token
                                 : NamePiece{Kind::kGroup, name.substr(group_start, at - group_start)});
  }
  if (!nesting.empty()) pieces.clear();
  return pieces;
}

}  // namespace xraykit
