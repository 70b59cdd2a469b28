#include "affected/source_text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <regex>
#include <span>

#include "support/text.h"
#include "support/words.h"

namespace xraykit {
namespace {

bool is_word_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::string_view trimmed_end(std::string_view line) {
  return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

// Where the comment or the literal that starts at `at` ends; `at` if none does; or npos if it never ends.
size_t end_of_inert(std::string_view text, size_t at) {
  const auto past = [&](std::string_view mark, size_t from) {
    const size_t found = text.find(mark, from);
    return found == text.npos ? found : found + mark.size();
  };
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("/*")) return past("*/", at + 2);
  if (rest.starts_with("//")) {
    size_t end = text.find('\n', at);
    while (end != text.npos && trimmed_end(text.substr(0, end)).ends_with('\\'))
      end = text.find('\n', end + 1);
    return std::min(end, text.size());
  }
  if (rest.starts_with("R\"") && rest.contains('('))
    return past(")" + std::string(rest.substr(2, rest.find('(') - 2)) + '"', at);
  const bool separates_digits = at > 0 && std::isxdigit(static_cast<unsigned char>(text[at - 1])) != 0 &&
                                !text.substr(0, at).ends_with("u8");
  if (text[at] != '"' && (text[at] != '\'' || separates_digits)) return at;
  size_t end = at + 1;
  while (end < text.size() && text[end] != text[at] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(" \t"), line.size()); }

std::string joined_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

// What the compiler reads: no comments, no blanks at the ends of lines, and no empty lines that end no
// directive.
std::string without_comments(std::string_view text) {
  std::string code;
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(end_of_inert(text, at), text.size());
    if (end != at) {
      code += text[at] == '/' ? std::string_view(" ") : text.substr(at, end - at);
      at = end;
      continue;
    }
    if (text[at] == '\n') code.resize(trimmed_end(code).size());
    if (text[at] != '\n' || (!code.empty() && (!code.ends_with('\n') || code.ends_with("\\\n"))))
      code += text[at];
    ++at;
  }
  return code;
}

std::string with_hunks(std::string_view text, std::span<const Hunk> hunks) {
  std::string changed;
  uint32_t line = 1;
  const auto take_line = [&] {
    ++line;
    return text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  };
  for (const Hunk& hunk : hunks) {
    for (const uint32_t end = hunk.first + static_cast<uint32_t>(hunk.removed.size());
         line < end && !text.empty();) {
      const bool is_kept = line < hunk.first;
      const std::string_view next = take_line();
      if (is_kept) changed += next;
      text.remove_prefix(next.size());
    }
    changed += joined_lines(hunk.added);
  }
  return changed += text;
}

}  // namespace

bool has_word(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1))
    if ((at == 0 || !is_word_letter(text[at - 1])) &&
        (at + word.size() == text.size() || !is_word_letter(text[at + word.size()])))
      return true;
  return false;
}

bool only_declares(std::string_view line, std::string_view function) {
  const size_t at = line.rfind(function);
  const std::string_view type = trimmed_end(line.substr(0, at)), rest = line.substr(at + function.size());
  const auto is_of_type = [](char c) {
    return is_word_letter(c) || std::string_view(" \t*&:<>").contains(c);
  };
  const auto is_said = [&](std::string_view word) { return has_word(type, word); };
  return rest.substr(indent_of(rest)).starts_with('(') && (at == 0 || !type.empty()) &&
         !type.ends_with(':') && std::ranges::all_of(type, is_of_type) &&
         std::ranges::none_of(std::array{"return", "else", "do", "throw"}, is_said);
}

std::vector<Hunk> parse_hunks(std::string_view diff) {
  std::vector<Hunk> hunks;
  for (const std::string& line : split_words(diff, "\n")) {
    if (line.starts_with("@@ -")) {
      char* end = nullptr;
      const auto first = static_cast<uint32_t>(std::strtoul(line.c_str() + 4, &end, 10));
      hunks.push_back({std::string_view(end).starts_with(",0 ") ? first + 1 : first});
    } else if (!hunks.empty() && (line[0] == '-' || line[0] == '+')) {
      (line[0] == '-' ? hunks.back().removed : hunks.back().added).push_back(line.substr(1));
    }
  }
  return hunks;
}

SourceText::SourceText(std::string_view text) : text_(text), code_(1) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  for (size_t at = 0, inert_until = 0; at < text.size(); ++at) {
    if (at >= inert_until) inert_until = end_of_inert(text, at);
    ends_cleanly_ = inert_until != text.npos;
    if (text[at] == '\n')
      code_.emplace_back();
    else
      code_.back() += at < inert_until ? ' ' : text[at];
  }
}

uint32_t SourceText::directive_of(uint32_t line) const {
  while (line > 1 && trimmed_end(code(line - 1)).ends_with('\\')) --line;
  return code(line).substr(indent_of(code(line))).starts_with('#') ? line : 0;
}

std::optional<Body> SourceText::body_at(uint32_t line) const {
  Body body;
  int braces = 0, brackets = 0;
  for (uint32_t at = line; at <= size(); ++at) {
    if (directive_of(at) != 0) {
      if (body.opens == 0) return std::nullopt;
      continue;
    }
    const std::string_view text = trimmed_end(code(at));
    for (size_t column = 0; column < text.size(); ++column) {
      const char c = text[column];
      if (body.opens == 0) brackets += (c == '(') - (c == ')');
      if (body.opens == 0 && (c == ';' || c == '}') && brackets == 0) return std::nullopt;
      if (c == '{' && brackets <= 0 && braces++ == 0) body.opens = at;
      if (c != '}' || body.opens == 0 || --braces != 0) continue;
      // A member's initialiser can have braces too, and then more follows.
      const std::string_view rest = text.substr(column + 1),
                             next = code(at + 1).substr(indent_of(code(at + 1)));
      if (rest.find_first_of(",{") != rest.npos ||
          (rest.empty() && (next.starts_with('{') || next.starts_with(',')))) {
        body.opens = 0;
        continue;
      }
      body.closes = at;
      return rest.find_first_not_of(" );") == rest.npos ? std::optional(body) : std::nullopt;
    }
    // The branches of an #if need not balance, and the count would then run on into what follows.
    if (body.opens != 0 && text.starts_with('}')) return std::nullopt;
  }
  return std::nullopt;
}

bool SourceText::is_within(const Hunk& hunk, const Body& body) const {
  const uint32_t end = hunk.first + static_cast<uint32_t>(hunk.removed.size());
  if (hunk.first < body.opens + (hunk.removed.empty() ? 1 : 0) || hunk.first > body.closes ||
      end > body.closes + 1)
    return false;
  const SourceText before(joined_lines(hunk.removed)), after(joined_lines(hunk.added));
  std::string old_code, new_code;
  for (const auto& [text, code] : {std::pair(&before, &old_code), {&after, &new_code}})
    for (uint32_t line = 1; line <= text->size(); ++line) {
      if (text->directive_of(line) != 0 || !text->ends_cleanly_) return false;
      *code += text->code(line);
    }
  for (uint32_t line = hunk.first; line <= std::max(hunk.first, end - 1); ++line)
    if (directive_of(line) != 0 && directive_of(line) != line) return false;
  // What stands before the opening brace, and after the closing one, is no part of the body.
  if (hunk.first == body.opens &&
      !joined_lines(hunk.added).starts_with(hunk.removed.front().substr(0, code(body.opens).find('{') + 1)))
    return false;
  if (end > body.closes && !trimmed_end(new_code).ends_with(trimmed_end(old_code).substr(
                               std::min(old_code.rfind('}'), trimmed_end(old_code).size()))))
    return false;

  // The body must still close where it did, and nowhere sooner.
  int depth = 0;
  for (uint32_t line = body.opens; line < hunk.first; ++line)
    if (directive_of(line) == 0)
      depth += static_cast<int>(std::ranges::count(code(line), '{') - std::ranges::count(code(line), '}'));
  const size_t last = end > body.closes ? new_code.rfind('}') : std::string::npos;
  for (size_t at = 0; at < new_code.size(); ++at) {
    depth += (new_code[at] == '{') - (new_code[at] == '}');
    if (new_code[at] == '}' && (depth <= 0) != (at == last)) return false;
  }
  return true;
}

std::vector<Hunk> SourceText::changes_of_code(std::vector<Hunk> hunks) const {
  constexpr size_t kMostCompared = 100;  // Each takes a pass over the file.
  if (hunks.size() > kMostCompared) return hunks;
  const std::string code = without_comments(text_);
  std::vector<Hunk> of_code, of_comments;
  for (const Hunk& hunk : hunks)
    (without_comments(with_hunks(text_, {&hunk, 1})) == code ? of_comments : of_code).push_back(hunk);
  return without_comments(with_hunks(text_, of_comments)) == code ? of_code : hunks;
}

std::string SourceText::function_begun_at(uint32_t line) const {
  static const std::regex head(
      R"(\s*(template\s*<[^()=]*>\s*)?[\w:<>,*&\s]*[\w>*&][\s*&]([a-z_]\w*|[A-Z]\w*[a-z]\w*)\([^(){};]*\)(\s*(const|noexcept|override|final))*\s*\{.*\s*)");
  constexpr size_t kLongestHead = 300;  // std::regex recurses for each letter.
  const std::string_view text = code(line);
  const auto is_said = [&](std::string_view word) {
    return has_word(text.substr(!text.contains('>') ? 0 : text.find('>')), word);
  };
  std::match_results<std::string_view::const_iterator> parts;
  if (text.size() > kLongestHead || directive_of(line) != 0 ||
      !std::regex_match(text.begin(), text.end(), parts, head) ||
      std::ranges::any_of(std::array{"struct", "class", "union", "enum", "namespace", "operator", "explicit",
                                     "if", "for", "while", "switch", "catch"},
                          is_said))
    return "";
  return parts[2];
}

bool SourceText::is_seen_by_compiler(uint32_t line, const Body& body, const Words& constexpr_words) const {
  std::string head(code(body.opens).substr(0, code(body.opens).find('{')));
  for (uint32_t at = body.opens - 1;
       at > 0 && (at >= line || code(at).find_first_of(";{}#") == std::string_view::npos); --at)
    head.insert(0, std::string(code(at)) + ' ');
  const std::string lower = lower_case(head);
  // Macros from outside the repository can be told only by their names.
  return lower.contains("constexpr") || lower.contains("consteval") ||
         std::ranges::any_of(constexpr_words,
                             [&](const std::string& word) { return has_word(head, word); }) ||
         (has_word(head.substr(0, head.find('(')), "auto") && !head.contains("->") && !head.contains('['));
}

}  // namespace xraykit
