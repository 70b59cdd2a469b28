#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "report/test_run.h"

namespace xraykit {

// Makes one report of several, with no binaries at hand. Of `request` it uses what is not about single
// tests. merge_plan.h says what becomes of a test that is in several.
ReportResult merge_reports(std::span<const std::filesystem::path> reports, const ReportRequest& request);

// A stored report's summary, in another view.
std::string summarise_report(const std::filesystem::path& report, const ViewOptions& view);

}  // namespace xraykit
