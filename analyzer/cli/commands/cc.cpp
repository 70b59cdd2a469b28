#include <cstdlib>

#include "cli/command.h"
#include "launch/cc/instrument.h"
#include "support/subprocess.h"

namespace xraykit {
namespace {

int cc_main(const Arguments& arguments) {
  const char* sanitizer = std::getenv("SANITIZER");
  become_first_success(instrumented_command(arguments.operands, sanitizer != nullptr ? sanitizer : "xray"));
}

}  // namespace

Command cc_command() {
  return {.name = "cc",
          .summary = "Compile or link with instrumentation, unless SANITIZER is set without xray",
          .operands = "COMPILER ARG...",
          .least_operands = 1,
          .operand_style = Command::Operands::kCommand,
          .examples = {"xraykit cc clang -O2 main.c -o main", "make CC='xraykit cc gcc' CXX='xraykit cc g++'",
                       "SANITIZER=xray,address xraykit cc ccache g++ -c parser.cpp"},
          .run = cc_main};
}

}  // namespace xraykit
