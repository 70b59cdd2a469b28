#include "launch/ctest/ctest_runner.h"

#include <algorithm>
#include <fstream>

#include "launch/ctest/ctest_run.h"
#include "launch/ctest/own_options.h"
#include "launch/installation.h"
#include "launch/run/hand_over.h"
#include "launch/watcher/watcher.h"
#include "support/mapped_file.h"
#include "support/output.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTestFile = "CTestTestfile.cmake";
// It stays until CMake next writes the file: taking it out could pull it from under another run.
constexpr std::string_view kHook = R"(if(DEFINED ENV{XRAYKIT_CTEST_NAMER}) # Only under `xraykit run`.
  include("$ENV{XRAYKIT_CTEST_NAMER}" OPTIONAL)
endif()
)";

// The rest of the line that starts with `start`.
std::string line_after(std::string_view text, const std::string& start) {
  for (const std::string& line : split_words(text, "\n"))
    if (line.starts_with(start)) return line.substr(start.size());
  return {};
}

// `command` starts with ctest itself.
fs::path test_directory(const Words& command) {
  for (const char* option : {"--test-dir", "--build-dir"})
    if (const auto directory = option_value(command, option)) return *directory;
  if (!option_value(command, "--preset")) return ".";
  return line_after(messages_of(command + Words{"--show-only=human", "--verbose"}), "Test project ");
}

// The top of the build tree that holds `directory`.
fs::path build_root(const fs::path& directory) {
  for (fs::path folder = directory; folder.has_relative_path(); folder = folder.parent_path())
    if (fs::exists(folder / "CMakeCache.txt")) return folder;
  return directory;
}

class CtestRunner : public Runner {
 public:
  explicit CtestRunner(const fs::path& directory) : directory_(directory), build_(build_root(directory)) {}

  fs::path build_directory() const override { return build_; }

  // ctest has no option that reads a script along with the tests, so the switch's goes in the generated file.
  void prepare(ChildCommand& command, const fs::path& run_folder) override {
    const MappedFile tests(directory_ / kTestFile);
    const fs::path namer = run_folder / ctest_naming_script().filename();
    if (tests.bytes().contains('/' + namer.filename().native())) return;  // The switch is on.
    if (!tests.bytes().starts_with(kHook)) {
      Output hooked(directory_ / kTestFile);
      hooked.write(kHook);
      hooked.write(tests.bytes());
      hooked.commit();
    }
    fs::copy_file(ctest_naming_script(), namer);
    fs::create_directories(run_folder / "runs/ctest");
    command.environment["XRAYKIT_CTEST_NAMER"] = namer;
    command.environment["XRAYKIT_CTEST_RUN"] = run_folder / "runs/ctest";
  }

  void collect(const ChildOutcome&, const fs::path&, ReportRequest& request) override {
    if (const fs::path cache = build_ / "CMakeCache.txt"; fs::exists(cache))
      fill_in_settings(
          request, {.project_root = line_after(MappedFile(cache).bytes(), "CMAKE_HOME_DIRECTORY:INTERNAL=")});
  }

 private:
  fs::path directory_;
  fs::path build_;
};

// What NameTests.cmake wrote as ctest started.
EndedCtest read_note(const fs::path& note, const Words& command, const fs::path& run_folder) {
  EndedCtest ctest{.started = fs::last_write_time(note),
                   .command = without_test_arguments(command),
                   .watcher = inherited_watcher()};
  if (ctest.watcher.empty()) ctest.watcher = run_folder / kWatcherFolder;
  std::ifstream file(note);
  std::string line;
  if (std::getline(file, line)) ctest.recordings = line;
  if (std::getline(file, line)) ctest.directory = line;
  file >> ctest.pid;
  return ctest;
}

}  // namespace

std::unique_ptr<Runner> ctest_runner_for(const Words& command) {
  const auto position = find_program(command, {"ctest", "ctest3"});
  if (!position) return nullptr;
  const Words own = without_test_arguments({command.begin() + *position, command.end()});
  // These run their tests somewhere else.
  for (const char* option : {"-S", "-SP", "--script", "--build-and-test"})
    if (option_value(own, option)) return nullptr;
  const fs::path directory = test_directory(own);
  std::error_code unreadable;
  if (directory.empty() || !fs::exists(directory / kTestFile, unreadable)) return nullptr;
  return std::make_unique<CtestRunner>(fs::canonical(directory));
}

void collect_unreported_ctest_runs(const Words& command, const ChildOutcome& outcome,
                                   const fs::path& run_folder, FinishedRun& run) {
  std::error_code absent;
  for (const fs::path& note : fs::directory_iterator(run_folder / kHandedOver, absent)) {
    if (note.extension() != ".ctest") continue;
    const EndedCtest ctest = read_note(note, command, run_folder);
    if (!fs::exists(ctest.recordings) || std::ranges::contains(run.folders, ctest.recordings)) continue;
    run.folders.push_back(ctest.recordings);
    for (TestRun& test : tests_run_by_ctest(ctest)) {
      test.timing.runner_pid = ctest.pid;
      if (test.timing.interrupted) test.timing.ended_at = outcome.ended_at;
      run.request.tests.push_back(std::move(test));
    }
  }
}

}  // namespace xraykit
