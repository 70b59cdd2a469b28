// Reads a report's JSON files, trusting nothing in them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/run.h"

namespace xraykit {

struct TestProfile {
  Test test;  // Only what the runner said; describe_test() adds the rest.
  Profile profile;
};

// What summary.json holds that the tests' profiles do not.
struct ReportIndex {
  std::vector<Test> tests;  // What the runner said, and the directory.
  Notes notes;
  std::optional<BuildTime> build;
};

// Whether a file that starts with these bytes is a test's profile, compressed or not.
bool is_profile_json(std::string_view bytes);

// `of_run` is what read_functions_json gave for its report. A report of 0.1.0 has none.
TestProfile read_profile_json(const std::filesystem::path& path, std::span<const FunctionRef> of_run = {});
std::vector<FunctionRef> read_functions_json(const std::filesystem::path& path);
ReportIndex read_summary_json(const std::filesystem::path& path);

}  // namespace xraykit
