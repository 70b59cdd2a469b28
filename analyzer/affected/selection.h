// Which tests of a report an impact reaches.
#pragma once

#include "affected/impact.h"
#include "read/report_folder.h"

namespace xraykit {

// By a test's name, why it is selected; the reason reads on from "it ". A binary is selected if any of its
// cases is.
using Selection = std::map<std::string, std::string>;

// With the tests that must always run, and the fixtures that they all need.
Selection select_affected(const ReportFolder& report, const SourceMap& map, const Impact& impact);

// `map` adds the functions that one is inlined into, and may be empty.
Selection select_reaching(const ReportFolder& report, const SourceMap& map, const Words& globs);

}  // namespace xraykit
