// A whole test run, as the summary, the page and `diff` see it. Times are nanoseconds.
//
// Ten thousand profiles do not fit in memory, so a Run holds their sum and a few facts about each test.
// Whatever needs a test's own profile is handed it once, as it passes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/profile.h"

namespace xraykit {

// Of the note on a test whose folder has no account.json.
inline constexpr std::string_view kNoAccountKey = "budget_files";

enum class TestStatus : uint8_t { kUnknown, kPassed, kFailed, kSkipped };

// As reports spell them: "passed", "exit".
std::string_view status_name(TestStatus status);
std::string_view ending_name(Process::Ending ending);

// Of two parts of one test, a failure counts most, then a verdict that is lost.
TestStatus worse_status(TestStatus a, TestStatus b);

// Where one thread was when its process was killed, or is now if it still runs.
struct OpenStack {
  uint32_t process = 0;  // An index into Test::processes.
  uint32_t tid = 0;
  std::string thread_name;
  std::vector<Span> calls;  // Outermost first, never empty. Functions are those of Run::profile.
  ThreadState state;
};

struct Test {
  std::string name;
  std::string case_of;  // For a case split out of a binary's run, the name of the runner's test.
  uint32_t round = 0;   // From 1, if the test ran more than once. A case has its binary's.
  TestStatus status = TestStatus::kUnknown;
  bool timed_out = false;
  bool retried = false;  // It failed, and the runner let a later round decide.
  // It sets up or cleans up for other tests, and so runs in every shard that has one.
  bool is_fixture = false;
  // The fixtures that it sets up or cleans up, and those that it requires with the tests that it depends on.
  std::vector<std::string> provides, needs;
  bool is_flaky = false;       // It both passed and failed in this run.
  uint64_t duration = 0;       // Wall time. Cases that were split out are not counted again.
  uint64_t duration_step = 0;  // What the runner rounded that to, if nothing more exact is known.
  std::string directory;       // Relative to the report, and safe in a URL as it stands: "tests/parser".

  // From its profile.
  uint64_t calls = 0;
  uint64_t traced = 0;    // Time inside traced calls, summed over threads.
  uint64_t overhead = 0;  // The tracer's estimated part of `traced`.
  uint64_t cpu = 0;       // The part of `traced` that the program had a processor for.
  bool measures_cpu = false;
  std::vector<Holdup> holdups;  // Longest first. Functions are those of Run::profile.
  std::vector<Process> processes;
  std::vector<Incident>
      incidents;  // None if it passed, except for a crash that no process of its own expected.
  std::vector<OpenStack> open_stacks;  // The thread that was active last comes first.
  Notes notes;                         // With the cause, where there is no trace.

  // Its name, and its round if it has several.
  std::string label() const;
  // How long it was held up. Threads that wait side by side count once, and idle ones not at all.
  uint64_t wait() const;
  bool has_trace() const { return calls != 0 || traced != 0; }
  // Its binary's histograms hold its calls too, so a sum leaves its own out.
  bool borrows_latencies() const { return !case_of.empty(); }
  // Whether a process that no other of its processes started was killed.
  bool main_process_died() const;
  // Death tests abort on purpose, so an open stack is news only in a test not known to have passed.
  bool stopped_abruptly() const {
    return !open_stacks.empty() && status != TestStatus::kPassed && status != TestStatus::kSkipped;
  }
};

// The compilation, when it was traced.
struct BuildTime {
  struct Step {
    std::string name;
    uint64_t duration = 0;
  };

  uint64_t duration = 0;                          // Wall time.
  uint64_t busy = 0;                              // Summed over parallel jobs.
  std::vector<Step> slowest, headers, templates;  // Slowest first.
  std::string trace;                              // Its time trace, relative to the report.
};

struct Run {
  std::vector<Test> tests;  // In the runner's order, each followed by its cases.
  // The sum of all tests: exactly one thread, with no timeline. Its notes are all of the tests' and the
  // run's.
  Profile profile;
  Notes notes;  // About the run as a whole.
  std::optional<BuildTime> build;
};

// Whether the process was killed by a fault of its own, and no traced process started it. A death test's
// child, which crashes on purpose, has one.
bool is_unexpected_crash(const Incident& incident, const std::vector<Process>& processes);

// Whether the tests after this one are its cases.
bool has_cases(std::span<const Test> tests, size_t index);

// Sets `is_flaky` in each round of the tests that it is true of.
void mark_flaky_tests(std::vector<Test>& tests);

bool has_parent_among(const Process& process, const std::vector<Process>& processes);

// Fills in the calls and the times of `test`.
void add_up_calls(Test& test, const Profile& profile);
// Fills in all that `test` takes from its profile, whose function i is run_functions[i] in the run.
void describe_test(Test& test, const Profile& profile, std::span<const FunctionId> run_functions);

}  // namespace xraykit
