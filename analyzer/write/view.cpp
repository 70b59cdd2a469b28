#include "write/view.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "names/readable_name.h"
#include "support/text.h"

namespace xraykit {
namespace {

bool starts_character(char c) { return (c & 0xc0) != 0x80; }

size_t width_of(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, starts_character));
}

// Markdown is still live inside <code>, so its signs become entities. Mentions and links are not made there.
std::string markdown_code(std::string_view text) {
  const auto is_word = [&](size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string code;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool is_sign =
        c == '_' ? !is_word(at - 1) || !is_word(at + 1) : std::string_view("&<>|`*[]\\~$").contains(c);
    code += is_sign ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return code.empty() ? "" : "<code>" + code + "</code>";
}

}  // namespace

std::string display_text(std::string_view text, const ViewOptions& view) {
  constexpr size_t kKeptAtEachEnd = 45;
  std::string line = printable(text);
  if (view.full_names || line.size() <= 2 * kKeptAtEachEnd + 10) return line;
  size_t cut = kKeptAtEachEnd, resume = line.size() - kKeptAtEachEnd;
  while (!starts_character(line[cut])) --cut;
  while (!starts_character(line[resume])) --resume;
  return line.replace(cut, resume - cut, "...");
}

std::string display_name(const Function& function, const ViewOptions& view) {
  return display_text(view.full_names ? function.name : short_name(function), view);
}

std::string display_location(const Function& function, const ViewOptions& view) {
  std::string_view file = function.file;
  if (!view.full_names && file.starts_with('/')) file.remove_prefix(file.rfind('/') + 1);
  if (file.empty() || function.line == 0) return display_text(file, view);
  return fmt::format("{}:{}", display_text(file, view), function.line);
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", human_count(count), noun, count == 1 ? "" : "s");
}

std::string share(uint64_t part, uint64_t whole) {
  const double percent = whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
  return percent < 1 && part != 0 ? "<1%" : fmt::format("{:.0f}%", percent);
}

std::string Table::text() const {
  if (rows.empty()) return "";
  std::vector<std::vector<std::string>> lines = rows;
  if (!headings.empty()) lines.insert(lines.begin(), headings);
  constexpr size_t kWidestAlignedName = 56;  // One long name should not push every row's tail away.
  std::vector<size_t> widths(lines.front().size());
  for (const auto& cells : lines)
    for (size_t column = 0; column < cells.size(); ++column)
      if (const size_t width = width_of(cells[column]); width <= kWidestAlignedName)
        widths[column] = std::max(widths[column], width);

  std::string text = title + ":\n";
  for (const auto& cells : lines) {
    for (size_t column = 0; column < cells.size(); ++column) {
      if (widths[column] == 0 && cells[column].empty()) continue;
      const std::string padding(widths[column] - std::min(widths[column], width_of(cells[column])), ' ');
      text += "  " + (column < figures ? padding + cells[column] : cells[column] + padding);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  if (left_out != 0) text += fmt::format("  and {} more\n", human_count(left_out));
  return text;
}

std::string Table::markdown() const {
  if (rows.empty()) return "";
  std::string text = fmt::format("### {}\n\n|", title), rule = "\n|";
  for (size_t column = 0; column < headings.size(); ++column) {
    text += fmt::format(" {} |", headings[column]);
    rule += column < figures ? "--:|" : "---|";
  }
  text += rule;
  for (const auto& cells : rows) {
    text += "\n|";
    for (size_t column = 0; column < cells.size(); ++column)
      text += fmt::format(" {} |", column < figures ? cells[column] : markdown_code(cells[column]));
  }
  return text + (left_out != 0 ? fmt::format("\n\nAnd {} more.\n", human_count(left_out)) : "\n");
}

}  // namespace xraykit
