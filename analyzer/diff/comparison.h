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

// A count that differs among the baselines.
struct Unsteady {
  std::string test;
  FunctionRef function;  // The one that varies most.
  Figure calls;
  size_t others = 0;  // How many more of the test's functions vary.
};

struct Comparison {
  Gate gate;
  Change whole;                           // Of the tests that were compared.
  std::vector<TestChange> tests;          // All of those, worst first.
  std::vector<FunctionChange> functions;  // Those that changed, worst first.
  std::vector<UncomparedTest> uncompared;
  std::vector<Breach> breaches;
  std::vector<Unsteady> unsteady;
  size_t baselines = 1;
  double machine_factor = 1;  // Against the newest baseline: see noise.h.
  Profile before, after;      // The sums of the tests that were compared.
};

// Throws if the reports cannot be compared: no test in common, different instrumentation, or counts that
// are only lower bounds. `view` changes the list of functions, never the gate's verdict. The newest baseline
// is the last; an earlier one that cannot be compared is passed over.
Comparison compare_reports(std::span<const ReportFolder> baselines, const ReportFolder& after,
                           const Gate& gate, const ViewOptions& view);

}  // namespace xraykit
