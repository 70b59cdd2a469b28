#pragma once

#include <string>
#include <vector>

namespace xraykit {

// Runs the command that `words` (argv without the program) name, and returns the exit status.
int dispatch(const std::vector<std::string>& words);

}  // namespace xraykit
