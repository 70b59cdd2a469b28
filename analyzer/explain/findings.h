// Puts how one run of a test ended into words.
#pragma once

#include "model/explanation.h"

namespace xraykit {

// The likeliest cause first. A failed test always has one, if only that nothing was recorded.
std::vector<Finding> findings_of(const Test& test, const Profile& profile);

}  // namespace xraykit
