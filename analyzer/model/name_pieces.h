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

// The pieces, which together spell `name`. Empty if a bracket is never closed.
std::vector<NamePiece> split_name(std::string_view name);

}  // namespace xraykit
