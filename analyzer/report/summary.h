// The few lines that follow a test run.
#pragma once

#include <string>

#include "model/run.h"
#include "write/view.h"

namespace xraykit {

// `folded` is the sum of the tests' profiles, each with its libraries folded.
std::string summarise(const Run& run, const Profile& folded, const ViewOptions& view);

}  // namespace xraykit
