// A fuzz target for each reader. One may throw xraykit::Error at its input; anything else is a fault.
#pragma once

#include <string_view>

namespace xraykit::fuzz {

using Target = void (*)(std::string_view bytes);

// Ends the program, listing the targets, if there is none of this name.
Target find_target(std::string_view name);

// Returns whether the input was accepted.
bool run_target(Target target, std::string_view bytes);

}  // namespace xraykit::fuzz
