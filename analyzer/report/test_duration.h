#pragma once

#include "model/run.h"
#include "read/recording.h"

namespace xraykit {

// Sets the test's duration from its runner's figure, or from its recordings where they are more exact.
void set_duration(Test& test, const RunnerTiming& runner, const Profile& profile);

}  // namespace xraykit
