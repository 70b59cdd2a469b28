#include "launch/record/record.h"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <memory>

#include "formats/watcher.h"
#include "launch/ctest/ctest_runner.h"
#include "launch/meson/meson_runner.h"
#include "launch/run/conclude.h"
#include "launch/run/hand_over.h"
#include "launch/run/plain_runner.h"
#include "launch/watcher/watcher.h"
#include "read/report_folder.h"
#include "report/staged_folder.h"
#include "support/error.h"
#include "support/subprocess.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<Runner> runner_for(const Words& command) {
  if (auto runner = meson::runner_for(command)) return runner;
  if (auto runner = ctest_runner_for(command)) return runner;
  return std::make_unique<PlainRunner>();
}

// std::filesystem's throws on a TMPDIR that is empty or missing, without naming it.
fs::path temporary_directory() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

// Not in the working directory, which the command may list or clean.
fs::path make_run_folder(const fs::path& build_directory) {
  const fs::path parent = build_directory.empty() ? temporary_directory() : build_directory;
  std::string folder = fs::absolute(parent / "xraykit-run-XXXXXX");
  if (::mkdtemp(folder.data()) == nullptr) throw file_error("make a folder for the recordings in", parent);
  fs::create_directory(fs::path(folder) / kHandedOver, folder);
  fs::permissions(folder, run_folder_permissions());
  return folder;
}

void take_handed_over(const fs::path& run_folder, FinishedRun& whole) {
  for (const auto& [request, folders] : read_handed_over(run_folder)) {
    whole.request.tests.append_range(request.tests);
    whole.request.notes += request.notes;
    fill_in_settings(whole.request, request);
    whole.folders.append_range(folders);
  }
}

void add_notes(const ChildOutcome& outcome, Notes& notes) {
  if (outcome.interrupted) notes.add({"interrupted", "the run was interrupted, so this is only its start"});
  if (outcome.left_processes)
    notes.add(
        {"left_running", "the command left processes running; what they do from now on is not reported"});
}

}  // namespace

int record_and_report(const Words& words, ReportRequest wishes) {
  const std::unique_ptr<Runner> runner = runner_for(words);
  if (wishes.output.empty()) wishes.output = runner->build_directory() / "xray-report";
  // A mistake should not cost a whole test run.
  check_report_destination(wishes.output, {&wishes.baseline, 1});
  if (!wishes.baseline.empty()) ReportFolder{wishes.baseline};

  fs::path folder;
  try {
    folder = make_run_folder(runner->build_directory());
  } catch (const std::runtime_error& error) {
    // A full disk is no reason to fail the tests, unless they were to be gated.
    if ((errno != ENOSPC && errno != EDQUOT) || !wishes.gate.limits.empty()) throw;
    print_notice(fmt::format("the command runs untraced: {}", error.what()));
    become(words);
  }
  ChildCommand command{.words = words, .environment = {{"XRAYKIT_DIR", folder / kLooseRecordings}}};
  ChildOutcome outcome{.started = false};
  try {
    runner->prepare(command, folder);
    if (inherited_watcher().empty()) {
      start_watcher(folder / kWatcherFolder, ::getpid());
      command.environment[formats::watcher::kVariable] = folder / kWatcherFolder;
    }
    outcome = supervise(command);
  } catch (...) {
    fs::remove_all(folder);
    throw;
  }

  std::signal(SIGPIPE, SIG_IGN);  // Whoever read our output may have gone with the command.
  const bool within_limits =
      conclude_run(Reporter::kRun, {std::move(wishes), {folder}}, [&](FinishedRun& run) {
        if (!outcome.started) return;
        take_handed_over(folder, run);
        collect_unreported_ctest_runs(words, outcome, folder, run);
        runner->collect(outcome, folder, run.request);
        fill_in_settings(run.request, {.project_root = fs::current_path()});
        add_notes(outcome, run.request.notes);
      });
  return outcome.exit_status == 0 && !within_limits ? 1 : end_like(outcome);
}

}  // namespace xraykit
