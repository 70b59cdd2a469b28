#pragma once

#include "runtime/xray/mode.h"

namespace xraykit::runtime {

// Writes a finalized ring's header and buffers, with each thread's buffers joined into one: llvm-xray would
// otherwise shuffle those that began in the same second.
bool write_fdr_log(Mode& ring, const File& output);

}  // namespace xraykit::runtime
