#include "cli/command.h"
#include "launch/watcher/watcher.h"

namespace xraykit {
namespace {

int before_ctest_main(const Arguments& arguments) {
  const std::filesystem::path run = arguments.operands.front();
  std::error_code tests_run_all_the_same;
  std::filesystem::create_directories(run, tests_run_all_the_same);
  if (inherited_watcher().empty()) start_watcher(run / kWatcherFolder, std::stoi(arguments.operands.back()));
  return 0;
}

}  // namespace

// ctest's pre-test command, which cmake/ctest/StartRun.cmake.in puts together.
Command before_ctest_command() {
  return {.name = "before-ctest",
          .operands = "RECORDINGS CTEST_PID",
          .least_operands = 2,
          .most_operands = 2,
          .run = before_ctest_main};
}

}  // namespace xraykit
