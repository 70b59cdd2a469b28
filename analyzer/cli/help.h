#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace xraykit {

std::string usage_line(const Command& command);
std::string command_help(const Command& command);
std::string general_help(const std::vector<Command>& commands);

}  // namespace xraykit
