#pragma once

#include "model/source_map.h"
#include "symbols/symbolizer.h"

namespace xraykit {

// For modules that were built in `project_root`. Nothing unless that is in a git repository with a commit.
std::optional<SourceMap> survey_sources(const std::filesystem::path& project_root,
                                        std::span<const ModuleId> modules);

}  // namespace xraykit
