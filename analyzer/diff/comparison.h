// What changed between two reports.
#pragma once

#include <string>
#include <vector>

#include "diff/gate.h"
#include "read/report_folder.h"
#include "write/view.h"

namespace xraykit {

struct TestChange : Change {
  std::string name;
  FunctionRef culprit;  // Its function that changed most in the same direction, if any did.
};

struct UncomparedTest {
  std::string name;
  std::string reason;  // "only in the old report", "failed in the new report".
};

struct Comparison {
  Gate gate;
  Change whole;                           // Of the tests that were compared.
  std::vector<TestChange> tests;          // All of those, worst first.
  std::vector<FunctionChange> functions;  // Those that changed, worst first.
  std::vector<UncomparedTest> uncompared;
  std::vector<Breach> breaches;
  Profile before, after;  // The sums of the tests that were compared.
};

// Throws if the reports cannot be compared: no test in common, different instrumentation, or counts that
// are only lower bounds. `view` changes the list of functions, never the gate's verdict.
Comparison compare_reports(const ReportFolder& before, const ReportFolder& after, const Gate& gate,
                           const ViewOptions& view);

}  // namespace xraykit
