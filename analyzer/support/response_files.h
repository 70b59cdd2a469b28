#pragma once

#include <string>
#include <vector>

namespace xraykit {

// Replaces each @FILE with the words in FILE, as GCC does. One that cannot be read stays as it is.
std::vector<std::string> expand_response_files(std::vector<std::string> words);

}  // namespace xraykit
