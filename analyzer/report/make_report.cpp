#include <algorithm>

#include "model/test_cases.h"
#include "report/build_time.h"
#include "report/folder_names.h"
#include "report/report_writer.h"
#include "report/test_run.h"
#include "report/test_trace.h"
#include "support/parallel.h"

namespace xraykit {
namespace {

// From the first process's start to the last one's end, for a test that no runner timed.
uint64_t recorded_duration(const Profile& profile) {
  uint64_t start = UINT64_MAX, end = 0, longest_thread = 0;
  for (const Process& process : profile.processes) {
    if (process.end <= process.start) continue;
    start = std::min(start, process.start);
    end = std::max(end, process.end);
  }
  for (const Thread& thread : profile.threads) longest_thread = std::max(longest_thread, thread.tree.total());
  return end > start ? end - start : longest_thread;
}

// Whether the process that ran the case died in it. A death test's child does not count.
bool died_in_case(const Profile& one_case, const Profile& binary) {
  return std::ranges::any_of(one_case.threads, [&](const Thread& thread) {
    const Process& process = one_case.processes[thread.process];
    return !thread.open_stack.empty() && process.ending == Process::Ending::kAbrupt &&
           !has_parent_among(process, binary.processes);
  });
}

// The runner judged only the binary: a pass speaks for every case, and a failure for the one that it died in.
Test case_test(const Test& binary, const Profile& rest, TestCase& one_case, FolderNames& folders) {
  const bool died = died_in_case(one_case.profile, rest);
  const bool implied = binary.status == TestStatus::kPassed || (binary.status == TestStatus::kFailed && died);
  if (rest.notes.counts_are_lower_bounds())
    one_case.profile.notes.add(
        {"case_incomplete", "calls are missing from the recording of the case's binary", 0, true});
  return {.name = binary.name + "/" + one_case.name,
          .case_of = binary.name,
          .status = implied ? binary.status : TestStatus::kUnknown,
          .timed_out = binary.timed_out && died,
          .duration = one_case.duration,
          .directory = binary.directory + FolderNames::kJoiner + folders.claim(one_case.name)};
}

void add_test(ReportWriter& writer, size_t index, size_t tests, Test test, Profile profile) {
  std::vector<TestCase> cases = split_test_cases(profile);
  std::vector<Test> case_tests;
  FolderNames folders;
  for (TestCase& one_case : cases) {
    case_tests.push_back(case_test(test, profile, one_case, folders));
    test.duration -= std::min(test.duration, one_case.duration);
  }
  const size_t sharers = tests * (cases.size() + 1);
  parallel_for(cases.size(), [&](size_t number, unsigned) {
    writer.add({index, number + 1}, std::move(case_tests[number]), std::move(cases[number].profile), sharers);
  });
  if (!cases.empty())
    profile.notes.add({"cases_split",
                       "test cases are tests of their own; their binary keeps what ran outside them",
                       cases.size()});
  writer.add({index, 0}, std::move(test), std::move(profile), sharers);
}

}  // namespace

ReportResult make_report(const ReportRequest& request) {
  std::vector<std::filesystem::path> inputs;
  std::vector<std::string> directories;
  FolderNames folders;
  for (const TestRun& run : request.tests) {
    inputs.push_back(run.recordings);
    directories.push_back(test_directory(folders.claim(run.name)));
  }
  ReportWriter writer(request, std::move(inputs));
  Symbolizer symbolizer(request.project_root);
  parallel_for(request.tests.size(), [&](size_t index, unsigned) {
    const TestRun& run = request.tests[index];
    Profile profile = read_test_trace(run, request.instrumentation_map, symbolizer);
    Test test = {.name = run.name,
                 .status = run.status,
                 .timed_out = run.timing.timed_out,
                 .duration = run.timing.test_nanoseconds != 0 ? run.timing.test_nanoseconds
                                                              : recorded_duration(profile),
                 .directory = directories[index]};
    add_test(writer, index, request.tests.size(), std::move(test), std::move(profile));
  });
  Notes notes;
  std::optional<BuildTime> build = store_build_time(request.build_trace, writer.staged_path(), notes);
  return std::move(writer).finish(std::move(notes), std::move(build));
}

}  // namespace xraykit
