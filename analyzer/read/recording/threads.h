#pragma once

#include "model/profile.h"
#include "read/recording/call_lines.h"
#include "read/recording/contents.h"
#include "read/recording/site_names.h"

namespace xraykit::recording {

// Adds the recording's threads and latencies to a profile that has its one process, with `end` set.
void add_threads(const Contents& contents, const SiteNames& names, const CallLines& lines, Profile& profile);

}  // namespace xraykit::recording
