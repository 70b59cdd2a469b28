#include "cli/command.h"
#include "launch/cc/toolchain.h"
#include "support/mapped_file.h"
#include "support/output.h"

namespace xraykit {
namespace {

// An untouched file keeps its time, so nothing is linked again.
void copy_if_different(const std::filesystem::path& file, const std::filesystem::path& directory) {
  const MappedFile source(file);
  const std::filesystem::path copy = directory / file.filename();
  if (exists(copy) && MappedFile(copy).bytes() == source.bytes()) return;
  Output output(copy);
  output.write(source.bytes());
  output.commit();
}

int stage_runtime_main(const Arguments& arguments) {
  const std::filesystem::path directory = arguments.operands.front();
  const Toolchain toolchain(parse_invocation({arguments.operands.begin() + 1, arguments.operands.end()}));
  create_directories(directory);
  copy_if_different(toolchain.runtime_archive(), directory);
  copy_if_different(toolchain.analyzer_path_object(), directory);
  return 0;
}

}  // namespace

// For build systems: puts libxraykit_runtime.a and analyzer_path.o, fit for the compiler's target, in
// DIRECTORY.
Command stage_runtime_command() {
  return {.name = "stage-runtime",
          .operands = "DIRECTORY COMPILER [FLAG...]",
          .least_operands = 2,
          .operand_style = Command::Operands::kCommand,
          .run = stage_runtime_main};
}

}  // namespace xraykit
