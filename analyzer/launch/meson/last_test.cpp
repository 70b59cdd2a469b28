#include "launch/meson/last_test.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "launch/meson/command_line.h"
#include "launch/meson/end_of_run.h"
#include "launch/meson/results.h"
#include "launch/meson/run_folder.h"
#include "launch/process.h"
#include "launch/run/conclude.h"
#include "support/error.h"
#include "support/held_output.h"

namespace xraykit::meson {
namespace {

namespace fs = std::filesystem;

constexpr int kSkipped = 77;

void drop_suffix(Words& words, const Words& suffix) {
  if (!words.empty() && words.back().starts_with(kGoogleTestOutput)) words.pop_back();
  if (words.size() > suffix.size() && std::equal(suffix.rbegin(), suffix.rend(), words.rbegin()))
    words.resize(words.size() - suffix.size());
}

// Returns whether the run is within the gate's limits.
bool report_run(const fs::path& build_directory, const fs::path& folder, const TestCommand& command,
                const Words& test_arguments, ReportRequest request) {
  // Out of the way of the next round of --repeat.
  const fs::path ended = folder.parent_path() / ("ended-" + process_identity(::getpid()));
  request.output = build_directory / "xray-report";
  return conclude_run(Reporter::kHook, {std::move(request), {ended}}, [&](FinishedRun& run) {
    fs::rename(folder, ended);
    std::vector<Launch> launches = read_launches(ended);
    for (Launch& launch : launches) drop_suffix(launch.invocation.command, test_arguments);
    const TestList tests(read_tests(build_directory, command.benchmarks), own_environment());
    run.request.tests = gather_results(tests, launches, {});
    run.request.project_root = read_source_directory(build_directory);
  });
}

}  // namespace

ReportRequest configured_by(const Words& report_command) {
  ReportRequest request;
  for (const std::string& word : report_command) {
    const std::string value = word.substr(word.find('=') + 1);
    if (word.starts_with("--baseline=")) request.baseline = value;
    if (word.starts_with("--fail-on=")) request.gate.limits.push_back(value);
    if (word.starts_with("--ignore-test=")) request.gate.ignored_tests.push_back(value);
    if (word.starts_with("--ignore-function=")) request.gate.ignored_functions.push_back(value);
    if (word.starts_with("--build-trace=")) request.build_trace = value;
  }
  return request;
}

int report_as_last_test(const fs::path& build_directory, const Words& test_arguments, ReportRequest request) {
  const fs::path folder = run_folder_of(build_directory, ::getppid());
  if (!fs::exists(folder)) {
    print_notice(
        "no test was recorded. With a test setup of the project's own, use 'xraykit run -- meson test'.");
    return kSkipped;
  }
  return report_run(build_directory, folder, {}, test_arguments, std::move(request)) ? 0 : 1;
}

void report_when_meson_ends(const fs::path& build_directory, pid_t meson) {
  const fs::path folder = run_folder_of(build_directory, meson), output = fmt::format("/proc/{}/fd/1", meson);
  const std::string identity = process_identity(meson);
  const TestCommand command = parse_test_command(started_with(meson, "cmdline"));
  // Whoever reads a pipe from Meson now waits for us as well.
  const Descriptor destination(::open(output.c_str(), O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC));
  std::error_code gone;
  const bool is_file = fs::is_regular_file(output, gone);
  if (!await_end(folder, meson)) return;

  const HeldOutput summary;
  ::dup2(summary.descriptor().get(), STDERR_FILENO);
  ReportRequest request;
  for (const Test& test : read_tests(build_directory, false))
    if (is_report_command(test.declared.command)) request = configured_by(test.declared.command);
  if (!report_run(build_directory, folder, command, {}, std::move(request)))
    print_notice(
        "the gate cannot fail a run that skips the last test; for that, use 'xraykit run -- meson test'");
  // In a file, Meson's last lines would overwrite ours.
  if (is_file) let_meson_end();
  while (is_file && process_identity(meson) == identity)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  summary.pass_to(destination.get());
}

}  // namespace xraykit::meson
