#pragma once

#include "model/source_map.h"
#include "support/output.h"

namespace xraykit {

// A definition is [line, name, flags, hosts]. The flags are letters: u, o, i and s, by its members.
void write_source_map_json(const SourceMap& map, Output& out);

}  // namespace xraykit
