#include <unistd.h>

#include "cli/command.h"
#include "launch/watcher/watcher.h"

namespace xraykit {
namespace {

int before_ctest_main(const Arguments& arguments) {
  start_watcher(arguments.operands.front(), getppid());
  return 0;
}

}  // namespace

// ctest's pre-test command, which cmake/ctest/StartRun.cmake.in puts together.
Command before_ctest_command() {
  return {.name = "before-ctest",
          .operands = "WATCHER",
          .least_operands = 1,
          .most_operands = 1,
          .run = before_ctest_main};
}

}  // namespace xraykit
