#pragma once

#include "report/test_run.h"
#include "support/words.h"

namespace xraykit {

// Runs `command`, reports on what it recorded, and ends as it did. What `wishes` leaves empty takes the
// build directory's settings, or a default.
int record_and_report(const Words& command, ReportRequest wishes);

}  // namespace xraykit
