// Options that the commands which make or show reports share.
#pragma once

#include <vector>

#include "cli/command.h"
#include "report/test_run.h"

namespace xraykit {

// `own`, then --fail-on, --ignore-test and --ignore-function.
std::vector<Option> with_gate_options(std::vector<Option> own);
// The same, then --unfold, --full-names and --group-templates.
std::vector<Option> with_view_and_gate_options(std::vector<Option> own);
// `own`, then --output, --baseline and those.
std::vector<Option> with_report_options(std::vector<Option> own);

ViewOptions view_of(const Arguments& arguments);
GateSettings gate_of(const Arguments& arguments);
// A request with no tests yet. A mistyped limit is an error here, before any work is done.
ReportRequest request_of(const Arguments& arguments);

// Prints the summary, and returns the exit status.
int conclude(const ReportResult& result);

}  // namespace xraykit
