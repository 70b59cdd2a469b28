// A stored report as input: the whole folder, one test's folder, or one test's profile.
#pragma once

#include <filesystem>

#include "read/profile_json.h"

namespace xraykit {

// Whether `path` is any of the three.
bool is_report(const std::filesystem::path& path);
// Whether xraykit gives this name, relative to a report's folder, to a file of its own.
bool is_name_in_report(const std::filesystem::path& relative);
// Whether `file` is one that the report, or the test, in `folder` consists of.
bool is_file_of_report(const std::filesystem::path& file, const std::filesystem::path& folder);

class ReportFolder {
 public:
  explicit ReportFolder(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  const ReportIndex& index() const { return index_; }
  // Reads one of index().tests. Several threads may do so at once.
  TestProfile read_test(size_t test) const;

 private:
  std::filesystem::path path_;
  std::filesystem::path only_profile_;  // Set when the input is one test.
  ReportIndex index_;
  std::vector<FunctionRef> functions_;
};

// The reports that lie directly in a folder which is none itself, in order of name.
std::vector<std::filesystem::path> reports_in(const std::filesystem::path& folder);

// A report, or each of the reports in a folder, in order of name.
std::vector<ReportFolder> open_reports(const std::filesystem::path& path);

// Every test's processes and threads in one profile, in nanoseconds. In a large report the later tests'
// trees are added up in one more thread, and a note says so.
Profile read_report_profile(const std::filesystem::path& path);

}  // namespace xraykit
