#pragma once

#include "model/profile.h"
#include "read/recording/contents.h"

namespace xraykit::recording {

// Notes all that was estimated or lost in a profile that has been built from `contents`.
void add_caveats(const Contents& contents, Profile& profile);

}  // namespace xraykit::recording
