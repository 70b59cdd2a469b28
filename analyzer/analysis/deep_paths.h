// A format that spells out each whole path grows with the square of the depth, so such formats flatten first.
#pragma once

#include <cstdint>

#include "model/profile.h"

namespace xraykit {

inline constexpr uint32_t kDeepestSpelledPath = 1024;

// Puts every call more than `depth` deep directly under one "[deeper calls]" frame, below its ancestor at
// that depth, and says so in the notes. Each function keeps its count and its self time.
void flatten_deep_paths(Profile& profile, uint32_t depth = kDeepestSpelledPath);

}  // namespace xraykit
