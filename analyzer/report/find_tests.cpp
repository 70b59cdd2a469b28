#include "report/find_tests.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "read/input.h"
#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

// From PROGRAM.PID.N.xraykit or xray-log.PROGRAM.XXXXXX.
std::string program_of(const fs::path& file) {
  constexpr std::string_view kLogPrefix = "xray-log.";
  const std::string stem = file.stem();
  if (file.extension() == ".xraykit") return fs::path(stem).stem().stem();
  return stem.starts_with(kLogPrefix) ? stem.substr(kLogPrefix.size()) : stem;
}

// The folder's name would not do: two runs lie in different folders, and `diff` pairs tests by name.
std::string name_after_programs(const std::vector<fs::path>& files) {
  constexpr size_t kMostNamed = 3;
  std::set<std::string> programs;
  for (const fs::path& file : files) programs.insert(program_of(file));
  const auto named_end =
      std::next(programs.begin(), static_cast<ptrdiff_t>(std::min(programs.size(), kMostNamed)));
  return fmt::format("{}{}", fmt::join(programs.begin(), named_end, "+"),
                     named_end != programs.end() ? "+others" : "");
}

// An empty subfolder is a test that left no trace.
void add_empty_folders(std::map<std::string, TestRun>& tests, const fs::path& input, const fs::path& report) {
  std::error_code failure, unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(input, failure))
    if (entry.is_directory(unreadable) && fs::is_empty(entry, unreadable) &&
        !fs::equivalent(entry, report, unreadable))
      tests[entry.path().filename()].recordings = entry;
  if (failure)
    throw Error(
        "cannot list '{}': {}. A traced program makes it when run with XRAYKIT_DIR set, if it can write "
        "there",
        printable(input.native()), failure.message());
}

}  // namespace

std::vector<TestRun> find_tests(const fs::path& input, const fs::path& report, Notes& notes) {
  if (fs::is_regular_file(input)) return {{.name = program_of(input), .recordings = input, .files = {input}}};
  std::map<std::string, TestRun> by_subfolder;
  add_empty_folders(by_subfolder, input, report);
  TestRun loose = {.name = fs::canonical(input).filename(), .recordings = input};
  for (const Input& found : find_inputs({&input, 1}, {.keep_going = true}, notes)) {
    const fs::path inside = found.path.lexically_relative(input);
    if (inside.has_parent_path())
      by_subfolder[*inside.begin()].recordings = input / *inside.begin();
    else
      loose.files.push_back(found.path);
  }

  std::vector<TestRun> tests;
  for (auto& [name, test] : by_subfolder) tests.emplace_back(std::move(test)).name = name;
  if (!loose.files.empty()) loose.name = name_after_programs(loose.files);
  if (!loose.files.empty() || tests.empty()) tests.push_back(std::move(loose));
  return tests;
}

}  // namespace xraykit
