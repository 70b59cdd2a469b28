#pragma once

#include <vector>

#include "cli/command.h"

namespace xraykit {

// In the order that help lists them.
const std::vector<Command>& all_commands();

}  // namespace xraykit
