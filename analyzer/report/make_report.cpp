#include <algorithm>
#include <map>

#include "analysis/start_up.h"
#include "analysis/test_cases.h"
#include "analysis/unplaced_calls.h"
#include "report/build_time.h"
#include "report/folder_names.h"
#include "report/report_writer.h"
#include "report/source_survey.h"
#include "report/test_duration.h"
#include "report/test_run.h"
#include "report/test_trace.h"

namespace xraykit {
namespace {

// Whether the process that ran the case ended in it. A death test's child does not count.
bool died_in_case(const Profile& one_case, const Profile& binary) {
  const auto is_its_own = [&](uint32_t process) {
    return !has_parent_among(one_case.processes[process], binary.processes);
  };
  return std::ranges::any_of(one_case.threads,
                             [&](const Thread& thread) {
                               return !thread.open_stack.empty() &&
                                      one_case.processes[thread.process].ending == Process::Ending::kAbrupt &&
                                      is_its_own(thread.process);
                             }) ||
         std::ranges::any_of(one_case.incidents, [&](const Incident& incident) {
           return incident.kind == Incident::Kind::kExit && is_its_own(incident.process);
         });
}

// Where its framework gave none, the binary's pass speaks for every case, and its failure for the one that it
// died in.
TestStatus case_status(TestStatus binary, const CaseVerdicts& verdicts, bool died) {
  if (verdicts.failed != 0 || (died && binary != TestStatus::kPassed && binary != TestStatus::kSkipped))
    return TestStatus::kFailed;
  if (verdicts.passed + verdicts.skipped != 0)
    return verdicts.passed != 0 ? TestStatus::kPassed : TestStatus::kSkipped;
  return binary == TestStatus::kPassed ? binary : TestStatus::kUnknown;
}

Test case_test(const Test& binary, Profile& rest, TestCase& one_case, FolderNames& folders) {
  const bool died = died_in_case(one_case.profile, rest);
  const CaseVerdicts verdicts = rest.verdicts[one_case.name];
  const TestStatus status = case_status(binary.status, verdicts, died);
  if (rest.notes.counts_are_lower_bounds())
    one_case.profile.notes.add(
        {"case_incomplete", "calls are missing from the recording of the case's binary", 0, true});
  return {.name = binary.name + "/" + one_case.name,
          .case_of = binary.name,
          .round = binary.round,
          .status = status,
          .timed_out = binary.timed_out && died,
          .retried = binary.retried && status == TestStatus::kFailed,
          .is_flaky = status == TestStatus::kFailed && verdicts.passed != 0,
          .duration = one_case.duration,
          .directory = binary.directory + FolderNames::kJoiner + folders.claim(one_case.name)};
}

std::vector<TestProfile> with_cases(Test test, Profile profile) {
  std::vector<TestProfile> parts(1);
  FolderNames folders;
  for (TestCase& one_case : split_test_cases(profile)) {
    test.duration -= std::min(test.duration, one_case.duration);
    Test described = case_test(test, profile, one_case, folders);
    parts.push_back({std::move(described), std::move(one_case.profile)});
  }
  place_counted_calls(profile);
  if (parts.size() == 1) condense_start_up(profile);
  if (parts.size() > 1)
    profile.notes.add({"cases_split",
                       "test cases are tests of their own; their binary keeps what ran outside them",
                       parts.size() - 1});
  parts.front() = {std::move(test), std::move(profile)};
  return parts;
}

// All that is known of each test before its recordings are read.
std::vector<Test> list_tests(const std::vector<TestRun>& runs) {
  std::vector<Test> tests;
  std::map<std::string_view, uint32_t> rounds;
  for (const TestRun& run : runs)
    tests.push_back({.name = run.name,
                     .round = ++rounds[run.name],
                     .status = run.status,
                     .timed_out = run.timing.timed_out,
                     .retried = run.retried,
                     .is_fixture = run.is_fixture,
                     .provides = run.provides,
                     .needs = run.needs});
  for (Test& test : tests)
    if (rounds[test.name] == 1) test.round = 0;
  give_directories(tests);
  return tests;
}

}  // namespace

ReportResult make_report(const ReportRequest& request) {
  std::vector<std::filesystem::path> inputs;
  for (const TestRun& run : request.tests) inputs.push_back(run.recordings);
  std::vector<Test> tests = list_tests(request.tests);
  ReportWriter writer(request, std::move(inputs));
  Symbolizer symbolizer(request.project_root);
  writer.add_tests(tests.size(), [&](size_t index) {
    const TestRun& run = request.tests[index];
    Profile profile = read_test_trace(run, request.instrumentation_map, symbolizer);
    set_duration(tests[index], run.timing, profile);
    return with_cases(std::move(tests[index]), std::move(profile));
  });
  if (const auto map = survey_sources(request.project_root, symbolizer.built_modules()))
    writer.add_source_map(*map);
  Notes notes;
  std::optional<BuildTime> build = store_build_time(request.build_trace, writer.staged_path(), notes);
  return std::move(writer).finish(notes, std::move(build));
}

}  // namespace xraykit
