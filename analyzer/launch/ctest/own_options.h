#pragma once

#include <algorithm>

#include "launch/run/runner.h"

namespace xraykit {

// A command that runs ctest, without what that passes on to the tests after "--".
inline Words without_test_arguments(Words command) {
  const auto ctest = command.begin() + find_program(command, {"ctest", "ctest3"}).value_or(0);
  command.erase(std::ranges::find(ctest, command.end(), "--"), command.end());
  return command;
}

}  // namespace xraykit
