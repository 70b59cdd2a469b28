// The little that must be read from a source file's text: where the body of a function ends.
//
// The debug information says where each function begins. This only counts braces from there, and whatever it
// is not sure of is no body, which selects more tests.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/words.h"

namespace xraykit {

// Lines are numbered from 1.
struct Body {
  uint32_t opens = 0, closes = 0;
};

// What a change does to one stretch of lines. For an insertion, `removed` is empty and comes before line
// `first`.
struct Hunk {
  uint32_t first = 0;
  std::vector<std::string> removed, added;
};

// From a diff of one file with no context.
std::vector<Hunk> parse_hunks(std::string_view diff);

class SourceText {
 public:
  explicit SourceText(std::string_view text);

  uint32_t size() const { return static_cast<uint32_t>(code_.size()); }

  // With comments and the insides of literals blanked. Empty past the end.
  std::string_view code(uint32_t line) const {
    return line - 1 < code_.size() ? code_[line - 1] : std::string_view();
  }

  // Of the function whose name is on `line`.
  std::optional<Body> body_at(uint32_t line) const;

  // Whether the hunk changes only statements of that body.
  bool is_within(const Hunk& hunk, const Body& body) const;

  // Whether the function can run in the compiler, or its body decides its type.
  bool is_seen_by_compiler(uint32_t line, const Body& body, const Words& constexpr_words) const;

  // The first line of the directive that this line is part of, or zero.
  uint32_t directive_of(uint32_t line) const;

  // Those that change more than comments and blank lines.
  std::vector<Hunk> changes_of_code(std::vector<Hunk> hunks) const;

  // The function's name, if the line plainly is a whole head of one with its opening brace: "int sum() const
  // {".
  std::string function_begun_at(uint32_t line) const;

 private:
  std::string text_;
  std::vector<std::string> code_;
  bool ends_cleanly_ = true;  // Not inside a comment or a literal.
};

bool has_word(std::string_view text, std::string_view word);

// Whether the line has nothing before `function` but a type, and a list of parameters after it.
bool only_declares(std::string_view line, std::string_view function);

}  // namespace xraykit
