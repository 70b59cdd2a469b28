#pragma once

#include <tsl/robin_map.h>

#include "model/profile.h"
#include "read/recording/contents.h"
#include "support/hash.h"
#include "symbols/symbolizer.h"

namespace xraykit::recording {

using SiteNames = tsl::robin_map<uint64_t, FunctionId, IntegerHash>;

// From the text of a Block::Kind::kModule.
ModuleId module_in(const std::string& text, const Process& process);

// Adds a function to the profile for every site of the recording's nodes and counters, transparent ones
// aside.
SiteNames name_sites(const Contents& contents, Symbolizer& symbolizer, Profile& profile);

}  // namespace xraykit::recording
