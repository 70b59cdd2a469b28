#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace xraykit {

// A script that completes commands, options and their choices, and leaves the rest to file names.
std::string bash_completion(const std::vector<Command>& commands);

}  // namespace xraykit
