#include "read/report_folder.h"

#include <algorithm>

#include <cstring>

#include "analysis/profile_sum.h"
#include "formats/report.h"
#include "support/error.h"
#include "support/mapped_file.h"
#include "support/parallel.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;
namespace names = formats::report;

bool is_whole_report(const fs::path& path) {
  return fs::is_regular_file(path / names::kSummaryJson) &&
         (fs::exists(path / names::kMarker) || fs::exists(path / names::kSummaryText) ||
          fs::is_directory(path / names::kTests));
}

size_t tree_and_timeline_size(const Profile& profile) {
  size_t size = 0;
  for (const Thread& thread : profile.threads) size += thread.tree.size() + thread.timeline.size();
  return size;
}

// What is left of a test whose calls were added to a sum: its processes, and where they stopped.
void keep_only_open_stacks(Profile& profile) {
  profile.latencies.clear();
  profile.notes = {};
  std::erase_if(profile.threads, [](const Thread& thread) { return thread.open_stack.empty(); });
  for (Thread& thread : profile.threads)
    thread = {
        .process = thread.process, .tid = thread.tid, .name = thread.name, .open_stack = thread.open_stack};
}

}  // namespace

bool is_report(const fs::path& path) {
  if (fs::is_regular_file(path)) return is_profile_json(MappedFile(path).bytes());
  return is_whole_report(path) || fs::is_regular_file(path / names::kProfile);
}

bool is_name_in_report(const fs::path& relative) {
  const std::vector<fs::path> parts(relative.begin(), relative.end());
  const auto is_among = [&](std::span<const std::string_view> own) {
    return std::ranges::contains(own, parts.back().native());
  };
  return parts.size() == 1 ? is_among(names::kFilesOfRun)
                           : parts.size() == 3 && parts.front() == names::kTests &&
                                 (is_among(names::kFilesOfTest) || parts[2] == names::named_trace(parts[1]));
}

bool is_file_of_report(const fs::path& file, const fs::path& folder) {
  std::error_code absent;
  if (!fs::is_regular_file(file, absent) || !fs::is_directory(folder, absent) || !is_report(folder))
    return false;
  const fs::path relative = fs::relative(file, folder, absent);
  return relative != names::kDiffMarkdown && relative != names::kDiffFlameGraph &&
         (is_name_in_report(relative) || is_name_in_report(names::kTests / fs::path("test") / relative));
}

ReportFolder::ReportFolder(fs::path path) : path_(std::move(path)) {
  if (!fs::exists(path_)) throw file_error("open", path_);
  if (!is_report(path_))
    throw Error("'{}' is not a report: it has no {}. Name a report folder, or make one with 'xraykit report'",
                printable(path_.native()), names::kSummaryJson);
  const auto read_functions = [&](const fs::path& report) {
    if (fs::exists(report / names::kFunctions)) functions_ = read_functions_json(report / names::kFunctions);
  };
  if (is_whole_report(path_)) {
    read_functions(path_);
    index_ = read_summary_json(path_ / names::kSummaryJson);
    return;
  }
  only_profile_ = fs::is_directory(path_) ? path_ / names::kProfile : path_;
  read_functions(fs::canonical(only_profile_).parent_path().parent_path().parent_path());
  index_.tests.push_back(read_test(0).test);
}

TestProfile ReportFolder::read_test(size_t test) const {
  if (only_profile_.empty())
    return read_profile_json(path_ / index_.tests[test].directory / names::kProfile, functions_);
  TestProfile alone = read_profile_json(only_profile_, functions_);
  alone.test.case_of.clear();  // Its binary is not part of this input.
  return alone;
}

std::vector<fs::path> reports_in(const fs::path& folder) {
  std::vector<fs::path> inside;
  if (fs::is_directory(folder) && !is_report(folder))
    for (const fs::path& entry : fs::directory_iterator(folder))
      if (is_whole_report(entry) && !entry.filename().native().starts_with('.')) inside.push_back(entry);
  // So that run-9 comes before run-10.
  std::ranges::sort(
      inside, [](const fs::path& a, const fs::path& b) { return ::strverscmp(a.c_str(), b.c_str()) < 0; });
  return inside;
}

std::vector<ReportFolder> open_reports(const fs::path& path) {
  const std::vector<fs::path> inside = reports_in(path);
  if (inside.empty()) return {ReportFolder(path)};
  return {inside.begin(), inside.end()};
}

Profile read_report_profile(const fs::path& path) {
  constexpr size_t kMostKept = 2'000'000;
  const ReportFolder report(path);
  Profile whole = {.notes = report.index().notes};
  ProfileSum rest;
  size_t kept = 0, summed_tests = 0;
  parallel_in_order(report.index().tests.size(), [&](size_t test) {
    TestProfile stored = report.read_test(test);
    if (stored.test.borrows_latencies()) stored.profile.latencies.clear();
    return [&, profile = std::move(stored.profile)]() mutable {
      if (kept < kMostKept) {
        kept += tree_and_timeline_size(profile);
      } else {
        ++summed_tests;
        rest.add(profile);
        keep_only_open_stacks(profile);
      }
      whole.append(std::move(profile));
    };
  });
  if (summed_tests == 0) return whole;
  whole.append(std::move(rest).finish());
  whole.notes.add({"tests_summed",
                   "tests are added up as one thread with no timeline; name a test's folder to see it alone",
                   summed_tests});
  return whole;
}

}  // namespace xraykit
