#include "affected/generators.h"

#include "support/text.h"

namespace xraykit {
namespace {

struct Call {
  std::string name;  // Meson's variable that takes the result, or else the first argument.
  std::string arguments;
};

std::vector<Call> calls_of(std::string_view command, const Words& texts) {
  std::vector<Call> calls;
  for (const std::string& text : texts) {
    const std::string lower = lower_case(text);
    for (size_t at = lower.find(command); at != lower.npos; at = lower.find(command, at + 1)) {
      const size_t opens = text.find_first_not_of(" \t", at + command.size()),
                   line = text.rfind('\n', at) + 1;
      const std::string_view before = std::string_view(text).substr(line, at - line);
      if (opens == text.npos || text[opens] != '(' || before.contains('#')) continue;
      size_t closes = opens + 1;
      for (int depth = 1; depth > 0 && closes < text.size(); ++closes)
        depth += (text[closes] == '(') - (text[closes] == ')');
      const std::string arguments = text.substr(opens + 1, closes - opens - 1);
      const Words words = split_words(before.contains('=') ? before : arguments, " \t\r\n=\",)");
      if (!words.empty()) calls.push_back({words.front(), arguments});
    }
  }
  return calls;
}

}  // namespace

Generators::Generators(const OldTree& tree) {
  const Words texts = tree.texts_matching(
      "(executable|add_custom_command|custom_target|generator|target_link_libraries) *\\(");
  std::string steps;
  for (const char* command : {"add_custom_command", "custom_target", "generator"})
    for (const Call& call : calls_of(command, texts))
      // CMake runs a custom target or a command after linking mostly on request, or to test or copy a
      // program.
      if (has_word(call.arguments, "OUTPUT") || has_word(call.arguments, "BYPRODUCTS") ||
          has_word(call.arguments, "output"))
        steps += call.arguments + '\n';
  for (const Call& program : calls_of("executable", texts))
    if (has_word(steps, program.name)) sources_[program.name] += program.arguments;
  for (const Call& link : calls_of("target_link_libraries", texts))
    if (sources_.contains(link.name)) sources_[link.name] += " link_with";
}

std::string Generators::built_from(const std::string& file, bool is_header) const {
  for (const auto& [program, sources] : sources_) {
    const auto is_said = [&](const char* word) { return has_word(sources, word); };
    const bool has_more = sources.contains('$') || !sources.contains(".c") || is_said("link_with") ||
                          is_said("dependencies") || is_said("objects");
    if (is_header || has_more || sources.contains(file.substr(file.rfind('/') + 1))) return program;
  }
  return "";
}

}  // namespace xraykit
