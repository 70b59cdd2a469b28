// Reads what XRay's profiling mode writes. formats/xray_log.h has the layout.
#pragma once

#include "model/profile.h"
#include "model/trace.h"
#include "read/xray/log_bytes.h"

namespace xraykit {

bool is_profiling_file(std::string_view head);

// The file holds no clock rate; `context` may. A wrong magic number or version, or an empty block, is an
// error.
Profile read_profiling_file(const LogBytes& file, const LogContext& context = {},
                            const FunctionNamer& name_functions = name_by_id);

}  // namespace xraykit
