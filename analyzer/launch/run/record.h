#pragma once

#include "launch/cc/words.h"
#include "report/test_run.h"

namespace xraykit {

// Runs `command`, reports on what it recorded, and ends as it did. What `wishes` leaves empty takes the
// build directory's settings, or a default.
int record_and_report(const Words& command, ReportRequest wishes);

}  // namespace xraykit
