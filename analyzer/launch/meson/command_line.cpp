#include "launch/meson/command_line.h"

namespace xraykit::meson {

TestCommand parse_test_command(const Words& arguments) {
  TestCommand command;
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--"; ++word) {
    const bool is_short = !word->starts_with("--");
    const std::string name = word->substr(0, is_short ? 2 : word->find('='));
    // Meson takes any abbreviation that is clear, and its own manual writes --wrap.
    const auto is = [&](std::string_view option, size_t shortest) {
      return name.size() >= shortest && option.starts_with(name);
    };
    const auto value = [&]() -> std::string {
      if (word->size() > name.size())
        return word->substr(name.size() + ((*word)[name.size()] == '=' ? 1 : 0));
      return word + 1 != arguments.end() ? *++word : "";
    };
    if (is("-C", 2)) command.build_directory = value();
    if (is("--wrapper", 3)) command.wrapper = value();
    if (is("--setup", 4)) command.setup = value();
    if (is("--logbase", 4)) command.log_base = value();
    if (is("--test-args", 4)) value();
    command.benchmarks |= is("--benchmark", 3);
    command.debugger |= name == "--gdb";
    command.rebuilds &= !is("--no-rebuild", 6);
  }
  return command;
}

std::string shell_quoted(std::string_view word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

}  // namespace xraykit::meson
