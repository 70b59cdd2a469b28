#include "launch/meson/meson_runner.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "launch/installation.h"
#include "launch/meson/command_line.h"
#include "launch/meson/last_test.h"
#include "launch/meson/results.h"
#include "launch/run/conclude.h"
#include "launch/run/plain_runner.h"
#include "support/descriptor.h"
#include "support/mapped_file.h"

namespace xraykit::meson {
namespace {

namespace fs = std::filesystem;

constexpr size_t kWrapperWords = 2;
constexpr std::string_view kLaunches = "meson";

class MesonRunner : public Runner {
 public:
  MesonRunner(TestCommand options, size_t first_argument)
      : options_(std::move(options)), first_argument_(first_argument) {}

  fs::path build_directory() const override { return options_.build_directory; }

  void prepare(ChildCommand& command, const fs::path& run_folder) override {
    // Meson would do this itself, but only after we have looked at the tests and setups.
    if (options_.rebuilds) messages_of({"ninja", "-C", options_.build_directory, "build.ninja"});
    const bool has_own_setup = set_our_hooks_aside(command.words);
    if (options_.debugger || (has_own_setup && setup_has_wrapper(command.words))) {
      as_a_whole_.emplace().prepare(command, run_folder);
      return;
    }
    fs::create_directory(run_folder / kLaunches);
    add_option(command.words,
               fmt::format("--wrapper={} {} {}", shell_quoted(meson_test_wrapper().native()),
                           shell_quoted("--run=" + (run_folder / kLaunches).native()), options_.wrapper));
    // Meson sets this for a wrapper whose first word is Valgrind, as the user's no longer is.
    if (wrapper_program().contains("valgrind") && std::getenv("VALGRIND_OPTS") == nullptr)
      command.environment["VALGRIND_OPTS"] = "--error-exitcode=1";
    claim_log(command.words);
  }

  void collect(const ChildOutcome& outcome, const fs::path& run_folder, ReportRequest& request) override {
    configured_.project_root = read_source_directory(options_.build_directory);
    fill_in_settings(request, configured_);
    if (as_a_whole_) {
      as_a_whole_->collect(outcome, run_folder, request);
      request.notes.add(
          {"tests_not_apart",
           "the tests are reported as one, since Meson allows one wrapper and "
           "this run has its own; move a setup's exe_wrapper to --wrapper to have them by name"});
      return;
    }
    std::vector<LoggedTest> log = read_log(log_file(our_log_name(), ".json"), kWrapperWords);
    std::erase_if(log, [&](const LoggedTest& test) { return test.started < started_; });
    if (!log.empty()) copy_logs_to_usual_names();
    const TestList tests(read_tests(options_.build_directory, options_.benchmarks), own_environment());
    for (TestRun& test : gather_results(tests, read_launches(run_folder / kLaunches), log))
      request.tests.push_back(std::move(test));
  }

 private:
  void add_option(Words& words, std::string option) const {
    words.insert(std::find(words.begin() + first_argument_, words.end(), "--"), std::move(option));
  }

  // Returns whether a setup of the project's own may be in force.
  bool set_our_hooks_aside(Words& words) {
    const std::vector<Test> tests = read_tests(options_.build_directory, false);
    const auto last = std::ranges::find_if(tests, is_report_command,
                                           [](const Test& test) { return test.declared.command; });
    if (last != tests.end()) {
      configured_ = configured_by(last->declared.command);
      add_option(words, "--no-suite=xraykit:report");
      if (options_.setup.empty() && std::ranges::contains(last->declared.command, "--wrapped")) {
        add_option(words, "--setup=xraykit:unwrapped");
        return false;
      }
    }
    return std::ranges::any_of(read_build_files(options_.build_directory), [](const fs::path& file) {
      return file.filename() == "meson.build" && fs::exists(file) &&
             MappedFile(file).bytes().contains("add_test_setup");
    });
  }

  // Meson keeps its test setups in a pickle of its own classes, and `meson introspect` does not list them.
  // But it refuses a second wrapper, so this offers one that starts no test. If Meson rewords the refusal,
  // the user sees it in the real run; the tests check the wording with the oldest and newest Meson.
  bool setup_has_wrapper(Words words) const {
    for (const char* option : {"--wrapper=false", "--no-rebuild", "--logbase=", "--maxfail=1"})
      add_option(words, option);
    return messages_of(words).contains("Conflict: both test setup and command line");
  }

  // Two runs at once would write over each other's verdicts.
  void claim_log(Words& words) {
    started_ = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
    log_base_ = options_.log_base;
    log_lock_ = Descriptor(::open((options_.build_directory / "meson-logs").c_str(), O_RDONLY | O_CLOEXEC));
    if (log_base_.empty() || ::flock(log_lock_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    log_base_ += fmt::format("-{}", ::getpid());
    add_option(words, "--logbase=" + log_base_);
  }

  std::string wrapper_program() const {
    const Words words = split_words(options_.wrapper, " \t'\"");
    return words.empty() ? "" : fs::path(words[0]).filename().native();
  }

  std::string our_log_name() const { return log_base_ + '-' + meson_test_wrapper().filename().native(); }

  fs::path log_file(const std::string& name, const char* extension) const {
    return options_.build_directory / "meson-logs" / (name + extension);
  }

  // Meson names its logs after the wrapper, and CI would not find them.
  void copy_logs_to_usual_names() const {
    std::string variant = options_.wrapper.empty() ? options_.setup : wrapper_program();
    std::ranges::replace(variant, ':', '_');
    const std::string usual = options_.log_base + (variant.empty() ? "" : '-' + variant);
    std::error_code absent;
    for (const char* extension : {".txt", ".json", ".junit.xml"})
      fs::copy_file(log_file(our_log_name(), extension), log_file(usual, extension),
                    fs::copy_options::overwrite_existing, absent);
  }

  TestCommand options_;
  size_t first_argument_;
  ReportRequest configured_;
  std::optional<PlainRunner> as_a_whole_;
  std::string log_base_;
  Descriptor log_lock_;
  double started_ = 0;
};

}  // namespace

std::unique_ptr<Runner> runner_for(const Words& command) {
  const auto meson = find_program(command, {"meson", "meson.py", "meson.pyz", "mesonbuild.mesonmain"});
  if (!meson || *meson + 1 == command.size() || command[*meson + 1] != "test") return nullptr;
  TestCommand options = parse_test_command({command.begin() + *meson + 2, command.end()});
  if (!is_build_directory(options.build_directory)) return nullptr;
  options.build_directory = fs::canonical(options.build_directory);
  return std::make_unique<MesonRunner>(std::move(options), *meson + 2);
}

}  // namespace xraykit::meson
