// Shrinks the start-up of a test framework, which registers every case of the binary even to run one.
//
// A suite of a thousand tests would otherwise store, a thousand times, the paths of a thousand registrations.
#pragma once

#include "model/profile.h"

namespace xraykit {

// For the profile of one test case's process. The library calls outside the case keep their exact counts, as
// pathless calls. Their time becomes their callers', and those that have none share one span. A small
// start-up is left as it is.
void condense_start_up(Profile& profile);

// What then has their time, where no function of the project called them.
const FunctionRef& test_framework_function();

}  // namespace xraykit
