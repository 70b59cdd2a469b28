// What a test runner hands to the report.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "diff/gate.h"
#include "model/run.h"
#include "read/recording.h"
#include "write/view.h"

namespace xraykit {

// Of the note on a test that its runner could not start.
inline constexpr std::string_view kNotRunKey = "not_run";

// One time that a test ran. Those of one name are its rounds.
struct TestRun {
  std::string name;
  TestStatus status = TestStatus::kUnknown;
  bool retried = false;  // It failed, and the runner let a later round decide.
  bool is_fixture = false;
  std::vector<std::string> provides, needs;  // As in a Test.
  RunnerTiming timing;
  std::filesystem::path recordings;          // Its XRAYKIT_DIR. Absent or empty if it left no trace.
  Notes notes;                               // From the runner, such as why it was not run.
  std::vector<std::filesystem::path> files;  // If given, only these of `recordings` are the test's.
};

struct ReportRequest {
  std::vector<TestRun> tests;
  std::filesystem::path output;
  std::filesystem::path project_root;
  std::filesystem::path build_trace;          // The build's merged time trace, if it was traced.
  std::filesystem::path baseline;             // A report to compare with, if any.
  GateSettings gate;                          // For that comparison.
  Notes notes;                                // About the run as a whole.
  std::filesystem::path instrumentation_map;  // Names the functions of XRay logs that have no companion.
  ViewOptions view;
};

struct ReportResult {
  std::string summary;  // The text of summary.txt, for the caller to print.
  bool gate_failed = false;
};

// Stages the report and renames it into place. It deletes no recording: the caller made them.
ReportResult make_report(const ReportRequest& request);

}  // namespace xraykit
