// Made-up profiles and reports for the report's tests.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/account.h"
#include "read/profile_json.h"
#include "report/test_run.h"

namespace xraykit::fixtures {

// A folder that is removed with all that it holds.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

void write_text(const std::filesystem::path& path, std::string_view text);
std::string read_text(const std::filesystem::path& path);

struct Path {
  std::string frames;  // "main;work". "std::" starts a library function, and "case " a test case.
  uint64_t count = 1;
  uint64_t self = 0;
};

// One process with one thread.
Profile profile_of(const std::vector<Path>& paths);
// Two threads with recursion, histograms and `cases` test cases.
Profile random_profile(std::mt19937& random, unsigned cases = 0);
FunctionId id_of(Profile& profile, const std::string& name);

// The figures that add up, by function name.
using Figures = std::map<std::string, std::array<uint64_t, 5>>;
Figures figures_of(const Profile& profile);

// Writes a report of these tests to request.output.
ReportResult write_report(const ReportRequest& request, std::vector<TestProfile> tests);

}  // namespace xraykit::fixtures
