#pragma once

#include "model/profile.h"

namespace xraykit {

// Tells each process that another one of the profile killed so, and drops the incidents that said that.
void find_killings(Profile& profile);

}  // namespace xraykit
