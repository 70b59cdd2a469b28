// Puts the two rings of a RecentCalls back into one order.
#pragma once

#include "read/recording/site_names.h"

namespace xraykit::recording {

// The project's calls since the running test case began, at most a few hundred entries. `rings` is a
// RecentCalls of `lane`, or empty.
LastCalls read_last_calls(std::string_view rings, const LaneContents& lane, const Contents& contents,
                          const SiteNames& names, const FunctionTable& functions);

}  // namespace xraykit::recording
