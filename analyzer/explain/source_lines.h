#pragma once

#include <filesystem>

#include "model/explanation.h"

namespace xraykit {

// Adds the lines around the project's frames. A file outside `root`, or changed since the test ran, gives
// none.
void add_source_lines(Explanation& explanation, const std::filesystem::path& root);

}  // namespace xraykit
