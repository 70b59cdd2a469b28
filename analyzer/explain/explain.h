// Explains the failed tests of a stored report.
#pragma once

#include "model/explanation.h"
#include "read/report_folder.h"

namespace xraykit {

struct Explanations {
  std::vector<Explanation> tests;  // Crashes first.
  size_t left_out = 0;
};

struct ExplainOptions {
  std::string test;  // With its cases. Empty for every test that went wrong.
  size_t most = SIZE_MAX;
  std::filesystem::path source_root;  // Where to read source lines from, if they are allowed.
};

Explanations explain(const ReportFolder& report, std::span<const ReportFolder> baselines,
                     const ExplainOptions& options);

}  // namespace xraykit
