#pragma once

#include <optional>

#include "model/source_map.h"
#include "read/report_folder.h"

namespace xraykit {

// Nothing if the report has none.
std::optional<SourceMap> read_source_map(const ReportFolder& report);

}  // namespace xraykit
