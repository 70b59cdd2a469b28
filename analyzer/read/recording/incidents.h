// Reads how a process ended, its incidents (formats/incident.h) and its verdicts.
#pragma once

#include "read/recording/site_names.h"

namespace xraykit::recording {

// For a profile that has its one process. `was_stopped` says that the test's runner ended it.
void add_incidents(const Contents& contents, const SiteNames& names, Symbolizer& symbolizer, bool was_stopped,
                   Profile& profile);

}  // namespace xraykit::recording
