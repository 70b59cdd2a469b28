#pragma once

#include "read/xray/fdr_file.h"
#include "support/output.h"

namespace xraykit {

// A line for each record, in the file's order. What comes before any damage is written, and then it throws.
void write_fdr_records(const FdrFile& file, Output& out, Notes& notes);

// The records as blocks, grouped by thread. It throws at a record that is out of place in its block.
void write_verified_fdr_blocks(const FdrFile& file, Output& out, Notes& notes);

}  // namespace xraykit
