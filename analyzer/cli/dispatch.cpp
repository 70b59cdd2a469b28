#include "cli/dispatch.h"

#include <exception>
#include <new>

#include "cli/commands.h"
#include "cli/help.h"
#include "support/error.h"

namespace xraykit {
namespace {

int print(std::string_view text) {
  fmt::print("{}", text);
  return 0;
}

int print_version() { return print(version_line() + '\n'); }

const Command& find_command(std::string_view name) {
  std::vector<std::string> names;
  for (const Command& command : all_commands()) {
    if (command.name == name) return command;
    if (!command.summary.empty()) names.push_back(command.name);
  }
  throw Error("unknown command '{}'.{} See 'xraykit --help'.", name, suggestion(name, names));
}

int run(const std::vector<std::string>& words, int& error_status) {
  const std::string first = words.empty() ? "help" : words.front();
  if (first == "--version" || first == "-version") return print_version();
  if (first == "help" || first == "--help" || first == "-help" || first == "-h")
    return print(words.size() > 1 ? command_help(find_command(words[1])) : general_help(all_commands()));

  const Command& command = find_command(first);
  error_status = command.error_status;
  const Arguments arguments = parse_arguments(command, {words.begin() + 1, words.end()});
  if (arguments.flag("help")) return print(command_help(command));
  if (arguments.flag("version")) return print_version();
  if (arguments.operands.size() < command.least_operands || arguments.operands.size() > command.most_operands)
    throw Error("usage: {}; see 'xraykit {} --help'", usage_line(command), command.name);
  return command.run(arguments);
}

}  // namespace

int dispatch(const std::vector<std::string>& words) {
  int error_status = 1;
  try {
    return run(words, error_status);
  } catch (const std::bad_alloc&) {
    print_notice("out of memory");
  } catch (const std::exception& error) {
    print_notice(error.what());
  }
  return error_status;
}

}  // namespace xraykit
