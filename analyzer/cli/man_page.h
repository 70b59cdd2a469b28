#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace xraykit {

// xraykit(1), in roff.
std::string man_page(const std::vector<Command>& commands);

}  // namespace xraykit
