// Reads a module's part of a SourceMap from its debug information.
#pragma once

#include <functional>

#include "model/source_map.h"
#include "symbols/symbolizer.h"

namespace xraykit {

// Gives a source file's name in the repository, or nothing if it lies outside.
using RepositoryName = std::function<std::string(const std::string& path)>;

SourceMap index_sources(const ModuleId& module, const RepositoryName& name_of);

}  // namespace xraykit
