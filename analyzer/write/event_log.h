// Writes a trace's records as llvm-xray's `convert` does. Both return what was repaired or left out.
#pragma once

#include "analysis/events/time_order.h"
#include "support/output.h"

namespace xraykit {

// A basic log, whatever the input was. As in llvm-xray, it holds no arguments and no events.
Notes write_basic_log(const Trace& trace, EventOrder order, Output& out);

Notes write_yaml_trace(const Trace& trace, EventOrder order, Output& out);

}  // namespace xraykit
