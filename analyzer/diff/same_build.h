#pragma once

#include "read/profile_json.h"

namespace xraykit {

// Throws if two runs of a test were built or recorded so differently that their counts say nothing of the
// code. What a report does not record, as 0.1.0's do not record the compiler, is taken to agree.
void require_same_build(const TestProfile& before, const TestProfile& after);

}  // namespace xraykit
