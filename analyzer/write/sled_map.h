#pragma once

#include <span>

#include "model/sled.h"
#include "support/output.h"

namespace xraykit {

// An instrumentation map in YAML, as llvm-xray's `extract` prints it. Each sled's `symbol` is its function's
// name.
void write_sled_map(std::span<const Sled> sleds, Output& out);

}  // namespace xraykit
