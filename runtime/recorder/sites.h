// Turns the key of a call, which holds only in this process and until a library is closed, into the site that
// a recording stores, and back.
#pragma once

#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

// Stands for any function that the name filter leaves out.
inline constexpr uint64_t kExcludedKey = 1;
inline constexpr uint64_t kTransparentSite = Site::pack(Site::kTransparent, 0);

// Also stores the name of the module or the span, if this recording does not have it yet.
uint64_t site_of(uint64_t key);
void store_name_of(uint64_t site);

uint64_t key_of_site(uint64_t site);

}  // namespace xraykit::runtime
