// Splits a demangled C++ name, in GNU's or LLVM's spelling, at its outermost level of brackets.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace xraykit {

struct NamePiece {
  enum class Kind : uint8_t {
    kWord,      // An identifier or a number.
    kOperator,  // "operator<<", whose brackets open nothing; just "operator" before a type or "new".
    kGroup,     // From an opening bracket to its partner.
    kOther,     // "::", or any single character.
  };

  Kind kind;
  std::string_view text;

  bool is_group(char opener) const { return kind == Kind::kGroup && text.front() == opener; }
  std::string_view inside() const { return text.substr(1, text.size() - 2); }
};

// The length of the symbol that follows "operator", counting only symbols that hold a bracket.
size_t operator_symbol_length(std::string_view rest);

// The index after the bracket that pairs with the one at `at`; npos if there is none.
size_t end_of_group(std::string_view name, size_t at);

// The pieces, which together spell `name`. Empty if a bracket is never closed.
std::vector<NamePiece> split_name(std::string_view name);

}  // namespace xraykit
