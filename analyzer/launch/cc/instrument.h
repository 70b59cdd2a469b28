#pragma once

#include <string_view>

#include "support/words.h"

namespace xraykit {

// A compiler command with our flags and runtime added, as the attempts of adjust.h. `sanitizer` is a value of
// SANITIZER.
std::vector<Words> instrumented_command(const Words& command, std::string_view sanitizer);

}  // namespace xraykit
