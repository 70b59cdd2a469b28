#include "launch/cc/adjust.h"

#include <cstdlib>

#include "cli/command.h"
#include "support/subprocess.h"

namespace xraykit {
namespace {

int adjust_main(const Arguments& arguments) {
  const Words& words = arguments.operands;
  auto command = words.begin() + 3;
  // A launcher may start with NAME=VALUE, which was meant for the shell.
  for (; command + 1 != words.end() && command->find('=') < command->find('/'); ++command)
    ::putenv(const_cast<char*>(command->c_str()));
  become_first_success(
      adjust({command, words.end()}, {words[0], words[1], std::stoi(words[2])}, FlagTable::installed()));
}

}  // namespace

// For build systems, as a launcher. The first three operands are as runtime/identify_compiler.txt gives them.
Command adjust_command() {
  return {.name = "adjust",
          .operands = "COMPILER PROCESSOR VERSION COMMAND...",
          .least_operands = 4,
          .operand_style = Command::Operands::kCommand,
          .run = adjust_main};
}

}  // namespace xraykit
