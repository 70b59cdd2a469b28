#include "report/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/library_folding.h"
#include "analysis/timeline.h"
#include "read/report_folder.h"
#include "read/source_map_json.h"
#include "report/folder_names.h"
#include "report/left_out.h"
#include "report/merge_plan.h"
#include "report/report_writer.h"
#include "report/summary.h"
#include "support/parallel.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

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
  for (Incident& incident : profile.incidents) move(incident.time);
  for (Thread& thread : profile.threads) {
    for (Span& span : thread.timeline) move(span.start);
    for (Span& span : thread.open_stack) move(span.start);
    for (Mark& mark : thread.marks) move(mark.time);
  }
}

TestProfile read_joined(const MergedTest& joined) {
  TestProfile whole = joined.parts.front().report->read_test(joined.parts.front().index);
  for (const auto& [report, index] : std::span(joined.parts).subspan(1)) {
    TestProfile part = report->read_test(index);
    whole.test.status = worse_status(whole.test.status, part.test.status);
    whole.test.timed_out |= part.test.timed_out;
    whole.test.duration += part.test.duration;
    whole.test.duration_step = std::max(whole.test.duration_step, part.test.duration_step);
    start_at(part.profile, last_moment(whole.profile) + 1);
    whole.profile.append(std::move(part.profile));
    whole.profile.notes.add(
        {"tests_added_up", "parts of a test, from different reports, are added to its first", 1});
  }
  return whole;
}

// Nothing unless all that ran traced code were made at one revision.
std::optional<SourceMap> join_source_maps(const std::vector<ReportFolder>& reports) {
  std::optional<SourceMap> whole;
  for (const ReportFolder& report : reports) {
    if (std::ranges::all_of(report.index().tests, [](const Test& test) { return test.processes.empty(); }))
      continue;
    std::optional<SourceMap> map = read_source_map(report);
    if (!map || (whole && whole->revision != map->revision)) return std::nullopt;
    if (whole)
      *whole += *map;
    else
      whole = std::move(map);
  }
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
      if (note.key != kReportSizeKey && note.key != kLeftOutKey) notes.add(note);
  const std::vector<MergedTest> plan = plan_merge(reports);
  std::vector<Test> tests;
  for (const MergedTest& merged : plan)
    tests.push_back({.name = merged.parts.front().test().name, .round = merged.round});
  give_directories(tests);
  ReportWriter writer(request, {paths.begin(), paths.end()});
  writer.add_tests(plan.size(), [&](size_t index) {
    std::vector<TestProfile> alone;
    Test& test = alone.emplace_back(read_joined(plan[index])).test;
    test.round = tests[index].round;
    test.directory = tests[index].directory;
    return alone;
  });
  if (const std::optional<SourceMap> map = join_source_maps(reports)) writer.add_source_map(*map);
  std::optional<BuildTime> build = copy_first_build(reports, writer.staged_path());
  return std::move(writer).finish(notes, std::move(build));
}

std::string summarise_report(const fs::path& path, const ViewOptions& view) {
  const ReportFolder report(path);
  RunBuilder builder;
  ProfileSum folded;
  parallel_in_order(report.index().tests.size(), [&](size_t index) {
    TestProfile stored = report.read_test(index);
    Profile own_code = stored.profile;
    fold_library(own_code);
    return [&, stored = std::move(stored), own_code = std::move(own_code)] {
      builder.add(stored.test, stored.profile);
      folded.add_calls(own_code);
    };
  });
  return summarise(std::move(builder).finish(report.index().notes, report.index().build),
                   std::move(folded).finish(), explain(report, {}, {.most = kMostExplained}), view);
}

}  // namespace xraykit
