#include "cli/bash_completion.h"
#include "cli/commands.h"
#include "cli/man_page.h"
#include "support/output.h"

namespace xraykit {
namespace {

int describe(const Arguments& arguments) {
  const auto write = arguments.text("format") == "man" ? man_page : bash_completion;
  Output output(arguments.text("output", "-"));
  output.write(write(all_commands()));
  output.commit();
  return 0;
}

}  // namespace

// The build runs it, to make the files that it installs.
Command describe_command() {
  return {
      .name = "describe",
      .most_operands = 0,
      .options = {{.name = "format", .value = "FORMAT", .help = "What to write.", .choices = {"man", "bash"}},
                  {.name = "output", .aliases = {"o"}, .value = "FILE", .help = "Where to write it."}},
      .run = describe};
}

}  // namespace xraykit
