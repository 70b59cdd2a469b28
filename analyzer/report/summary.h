// The few lines that follow a test run.
#pragma once

#include <string>

#include "explain/explain.h"
#include "model/run.h"
#include "write/view.h"

namespace xraykit {

// How many tests are explained in the summary and the page. `xraykit explain` has no limit.
inline constexpr size_t kMostExplained = 200;

// `folded` is the sum of the tests' profiles, each with its libraries folded.
std::string summarise(const Run& run, const Profile& folded, const Explanations& failures,
                      const ViewOptions& view);

}  // namespace xraykit
