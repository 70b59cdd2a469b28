#include "report/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "model/library_folding.h"
#include "model/timeline.h"
#include "read/report_folder.h"
#include "report/folder_names.h"
#include "report/report_writer.h"
#include "report/summary.h"
#include "support/parallel.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

// One test of the result, and where its parts lie.
struct JoinedTest {
  std::string directory;
  std::vector<std::pair<const ReportFolder*, size_t>> parts;
};

std::vector<ReportFolder> open_each_once(std::span<const fs::path> paths, Notes& notes) {
  std::vector<ReportFolder> reports;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    ReportFolder report(path);
    if (seen.insert(fs::canonical(path)).second)
      reports.push_back(std::move(report));
    else
      notes.add(
          {"report_repeated", fmt::format("'{}' was named more than once, and counts once", path.native())});
  }
  return reports;
}

std::vector<JoinedTest> join_by_name(const std::vector<ReportFolder>& reports) {
  std::vector<JoinedTest> joined;
  std::map<std::pair<std::string_view, size_t>, size_t> places;  // One report's namesakes stay apart.
  FolderNames folders;
  for (const ReportFolder& report : reports) {
    std::map<std::string_view, size_t> namesakes;
    const std::vector<Test>& tests = report.index().tests;
    for (size_t index = 0; index < tests.size(); ++index) {
      const std::string& name = tests[index].name;
      const auto [place, added] = places.try_emplace({name, namesakes[name]++}, joined.size());
      if (added) joined.push_back({test_directory(folders.claim(name))});
      joined[place->second].parts.emplace_back(&report, index);
    }
  }
  return joined;
}

TestStatus joint_status(TestStatus a, TestStatus b) {
  constexpr std::array kWorstFirst = {TestStatus::kFailed, TestStatus::kUnknown, TestStatus::kPassed,
                                      TestStatus::kSkipped};
  return *std::min(std::ranges::find(kWorstFirst, a), std::ranges::find(kWorstFirst, b));
}

uint64_t last_moment(const Profile& profile) {
  uint64_t last = 0;
  for (const Process& process : profile.processes) last = std::max(last, process.end);
  for (const Thread& thread : profile.threads)
    for (const Span& span : thread.timeline) last = std::max(last, span.start + span.duration);
  return last;
}

// Machines share no clock, so the parts of a test are laid end to end.
void start_at(Profile& profile, uint64_t moment) {
  const uint64_t start = run_start(profile);
  const auto move = [&](uint64_t& time) { time = time - std::min(time, start) + moment; };
  for (Process& process : profile.processes) {
    move(process.start);
    move(process.end);
  }
  for (Thread& thread : profile.threads) {
    for (Span& span : thread.timeline) move(span.start);
    for (Span& span : thread.open_stack) move(span.start);
    for (Mark& mark : thread.marks) move(mark.time);
  }
}

TestProfile read_joined(const JoinedTest& joined) {
  TestProfile whole = joined.parts.front().first->read_test(joined.parts.front().second);
  for (const auto& [report, index] : std::span(joined.parts).subspan(1)) {
    TestProfile part = report->read_test(index);
    whole.test.status = joint_status(whole.test.status, part.test.status);
    whole.test.timed_out |= part.test.timed_out;
    whole.test.duration += part.test.duration;
    if (part.profile.threads.empty()) continue;
    if (whole.profile.threads.empty()) {
      whole.profile = std::move(part.profile);
      continue;
    }
    start_at(part.profile, last_moment(whole.profile) + 1);
    whole.profile.append(std::move(part.profile));
    whole.profile.notes.add(
        {"tests_added_up", "repeated runs of a test, from different reports, are added to its first", 1});
  }
  whole.test.directory = joined.directory;
  return whole;
}

// Shards each build the same tree, so the first that was traced stands for all.
std::optional<BuildTime> copy_first_build(const std::vector<ReportFolder>& reports, const fs::path& folder) {
  for (const ReportFolder& report : reports) {
    std::optional<BuildTime> build = report.index().build;
    if (!build) continue;
    const fs::path trace = report.path() / build->trace;
    if (fs::is_regular_file(fs::symlink_status(trace)))
      fs::copy_file(trace, folder / build->trace);
    else
      build->trace.clear();
    return build;
  }
  return std::nullopt;
}

}  // namespace

ReportResult merge_reports(std::span<const fs::path> paths, const ReportRequest& request) {
  Notes notes;
  const std::vector<ReportFolder> reports = open_each_once(paths, notes);
  for (const ReportFolder& report : reports)
    for (const Note& note : report.index().notes.all())
      if (note.key != kReportSizeKey) notes.add(note);
  const std::vector<JoinedTest> tests = join_by_name(reports);
  ReportWriter writer(request, {paths.begin(), paths.end()});
  parallel_for(tests.size(), [&](size_t index, unsigned) {
    TestProfile joined = read_joined(tests[index]);
    writer.add({index, 0}, std::move(joined.test), std::move(joined.profile), tests.size());
  });
  std::optional<BuildTime> build = copy_first_build(reports, writer.staged_path());
  return std::move(writer).finish(std::move(notes), std::move(build));
}

std::string summarise_report(const fs::path& path, const ViewOptions& view) {
  const ReportFolder report(path);
  RunBuilder builder;
  ProfileSum folded;
  parallel_in_order(report.index().tests.size(), [&](size_t index) {
    TestProfile stored = report.read_test(index);
    builder.add({index, 0}, stored.test, stored.profile);
    fold_library(stored.profile);
    return [&, profile = std::move(stored.profile)] { folded.add_calls(profile); };
  });
  return summarise(std::move(builder).finish(report.index().notes, report.index().build),
                   std::move(folded).finish(), view);
}

}  // namespace xraykit
