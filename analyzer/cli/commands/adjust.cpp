#include "launch/cc/adjust.h"

#include "cli/command.h"

namespace xraykit {
namespace {

int adjust_main(const Arguments& arguments) {
  const Words& words = arguments.operands;
  become_first_success(adjust({words.begin() + 3, words.end()}, {words[0], words[1], std::stoi(words[2])},
                              FlagTable::installed()));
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
