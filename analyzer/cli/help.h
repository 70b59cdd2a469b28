#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace xraykit {

std::string version_line();
std::string dashed(const std::string& spelling);
std::string option_synopsis(const Option& option);
std::string option_choices(const Option& option);
std::string usage_line(const Command& command);
std::string command_help(const Command& command);
std::string general_help(const std::vector<Command>& commands);

}  // namespace xraykit
