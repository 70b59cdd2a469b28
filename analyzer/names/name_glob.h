// The shell's patterns, for the names that users type.
#pragma once

#include <string>

#include "model/function.h"

namespace xraykit {

// A name also matches itself, though it may have brackets in it.
bool matches_glob(const std::string& glob, const std::string& name);

// By its qualified name, its short name or its whole one.
bool matches_glob(const std::string& glob, const Function& function);

}  // namespace xraykit
