// Runs other programs.
#pragma once

#include <optional>

#include "support/words.h"

namespace xraykit {

// Runs a command to its end and returns what it printed. If it fails, the error quotes that.
std::string output_of(const Words& command);

// The same, but only what it printed to stdout. Nothing if it cannot be run, or fails.
std::optional<std::string> answer_of(const Words& command);

// Runs commands until one succeeds, and ends as that one does. Of those that fail, only the last is heard.
[[noreturn]] void become_first_success(const std::vector<Words>& commands);

// Replaces this process.
[[noreturn]] void become(const Words& command);

}  // namespace xraykit
