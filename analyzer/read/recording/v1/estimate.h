// Turns what 0.1.0 measured, of all calls or a sample, into times that add up, and finds the tracer's part.
// Its constants are kept so that an old recording gives the figures that it always gave.
#pragma once

#include "read/recording/layout.h"

namespace xraykit::recording::v1 {

// Fills in the statistics of the thread's tree, and its pathless calls.
void estimate_times(ThreadLayout& layout, const Header& header, FunctionTable& functions);

}  // namespace xraykit::recording::v1
