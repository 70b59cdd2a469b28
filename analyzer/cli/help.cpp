#include "cli/help.h"

#include <fmt/ranges.h>

namespace xraykit {

std::string version_line() { return "xraykit " XRAYKIT_VERSION; }

std::string dashed(const std::string& spelling) { return (spelling.size() <= 2 ? "-" : "--") + spelling; }

std::string option_synopsis(const Option& option) {
  std::string text = dashed(option.name) + (option.value.empty() ? "" : "=" + option.value);
  for (const std::string& alias : option.aliases) text += ", " + dashed(alias);
  return text;
}

std::string option_choices(const Option& option) {
  return fmt::format("One of: {} (default {})", fmt::join(option.choices, ", "), option.choices[0]);
}

std::string usage_line(const Command& command) {
  return fmt::format("xraykit {}{} {}", command.name, command.options.empty() ? "" : " [OPTION]...",
                     command.operands);
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("Usage: {}\n\n{}\n", usage_line(command), command.summary);
  if (!command.options.empty()) text += "\nOptions (one dash or two):\n";
  for (const Option& option : command.options) {
    text += fmt::format("  {}\n      {}\n", option_synopsis(option), option.help);
    if (!option.choices.empty()) text += fmt::format("      {}\n", option_choices(option));
  }
  if (!command.examples.empty())
    text += fmt::format("\nExamples:\n  {}\n", fmt::join(command.examples, "\n  "));
  return text;
}

std::string general_help(const std::vector<Command>& commands) {
  std::string text =
      "Usage: xraykit COMMAND [OPTION]... [ARGUMENT]...\n\n"
      "Shows where tests spend their time, and what they were doing when they died.\n\nCommands:\n";
  for (const Command& command : commands)
    if (!command.summary.empty()) text += fmt::format("  {:<12} {}\n", command.name, command.summary);
  return text + "\n'xraykit COMMAND --help' has options and examples; 'xraykit --version' the version.\n";
}

}  // namespace xraykit
