#include "launch/meson/results.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <deque>

#include "launch/process.h"
#include "support/monotonic_clock.h"

namespace xraykit::meson {

namespace fs = std::filesystem;

namespace {

// One start of a test, as either side saw it.
struct Attempt {
  const Launch* launch = nullptr;
  const LoggedTest* logged = nullptr;
};

// Both lists are in the order of starting, which pairs even tests that are alike in every way.
std::vector<Attempt> pair_up(const std::vector<Launch>& launches, const std::vector<LoggedTest>& log) {
  std::map<size_t, std::deque<const LoggedTest*>> unpaired;
  for (const LoggedTest& logged : log) unpaired[logged.fingerprint].push_back(&logged);
  std::vector<Attempt> attempts;
  for (const Launch& launch : launches) {
    auto& alike = unpaired[fingerprint(launch.invocation)];
    attempts.push_back({&launch, alike.empty() ? nullptr : alike.front()});
    if (!alike.empty()) alike.pop_front();
  }
  for (const auto& [unused, rest] : unpaired)
    for (const LoggedTest* logged : rest) attempts.push_back({nullptr, logged});
  return attempts;
}

TestStatus status_of(const std::string& result) {
  static const std::map<std::string, TestStatus> statuses = {
      {"OK", TestStatus::kPassed},        {"EXPECTEDFAIL", TestStatus::kPassed},
      {"SKIP", TestStatus::kSkipped},     {"IGNORED", TestStatus::kSkipped},
      {"FAIL", TestStatus::kFailed},      {"UNEXPECTEDPASS", TestStatus::kFailed},
      {"TIMEOUT", TestStatus::kFailed},   {"ERROR", TestStatus::kFailed},
      {"INTERRUPT", TestStatus::kFailed},
  };
  const auto known = statuses.find(result);
  return known == statuses.end() ? TestStatus::kUnknown : known->second;
}

uint64_t monotonic_moment(double seconds_since_1970) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const auto ago = static_cast<uint64_t>(std::max(0.0, now.count() - seconds_since_1970) * 1e9);
  return monotonic_now() - std::min(ago, monotonic_now());
}

TestRun round_of(std::string name, const Attempt& attempt) {
  const auto& [launch, logged] = attempt;
  TestRun test{.name = std::move(name)};
  if (launch != nullptr) {
    test.recordings = launch->recordings;
    test.timing.runner_pid = launch->meson_pid;
  }
  if (logged == nullptr) return test;
  test.status = status_of(logged->result);
  // Meson does not wait for the status of a test that it stops.
  if (const int code = logged->return_code;
      code != 0 && logged->result != "TIMEOUT" && logged->result != "INTERRUPT")
    test.timing.wait_status = code < 0 ? -code : W_EXITCODE(code, 0);
  test.timing.test_nanoseconds = static_cast<uint64_t>(std::max(0.0, logged->seconds) * 1e9);
  test.timing.timed_out = logged->result == "TIMEOUT";
  test.timing.interrupted = logged->result == "INTERRUPT";
  test.timing.ended_at = monotonic_moment(logged->started + logged->seconds);
  return test;
}

// Tests that cannot be told apart are reported as one, once for each round.
TestRun added_up(const TestList& tests, const TestList::Indices& alike, std::span<const Attempt> attempts) {
  constexpr size_t kMostNames = 3;
  TestRun whole = {.name = tests.unique_name(alike[0]), .status = TestStatus::kSkipped};
  for (size_t other = 1; other < std::min(alike.size(), kMostNames); ++other)
    whole.name += " | " + tests.unique_name(alike[other]);
  if (alike.size() > kMostNames) whole.name += fmt::format(" | {} more", alike.size() - kMostNames);
  for (const Attempt& attempt : attempts) {
    const TestRun part = round_of({}, attempt);
    whole.status = worse_status(whole.status, part.status);
    whole.timing.test_nanoseconds += part.timing.test_nanoseconds;
    if (std::error_code absent; fs::exists(part.recordings, absent)) whole.files.push_back(part.recordings);
  }
  whole.notes.add({.key = "ambiguous_test",
                   .text =
                       "ambiguous: these tests have the same command, directory and environment, so they "
                       "are added up; 'xraykit run -- meson test' tells apart those with different names"});
  return whole;
}

void add_rounds(std::vector<TestRun>& results, const TestList& tests, const TestList::Indices& alike,
                std::span<const Attempt> attempts) {
  while (!attempts.empty()) {
    const std::span round = attempts.first(std::min(alike.size(), attempts.size()));
    results.push_back(alike.size() == 1 ? round_of(tests.unique_name(alike[0]), round[0])
                                        : added_up(tests, alike, round));
    attempts = attempts.subspan(round.size());
  }
}

// For a test that the list lacks. Its arguments may be private, and a report gets published.
std::string stand_in_name(const Attempt& attempt) {
  if (attempt.logged != nullptr) return attempt.logged->name;
  const std::vector<std::string>& command = attempt.launch->invocation.command;
  return "unknown test: " + (command.empty() ? "" : fs::path(command[0]).filename().native());
}

}  // namespace

std::vector<TestRun> gather_results(const TestList& tests, const std::vector<Launch>& launches,
                                    const std::vector<LoggedTest>& log) {
  std::map<TestList::Indices, std::vector<Attempt>> known;
  std::map<std::string, std::vector<Attempt>> unknown;
  const Launch unseen;
  for (const Attempt& attempt : pair_up(launches, log)) {
    const TestList::Indices alike = tests.identify((attempt.launch ? *attempt.launch : unseen).invocation,
                                                   attempt.logged ? attempt.logged->name : "");
    (alike.empty() ? unknown[stand_in_name(attempt)] : known[alike]).push_back(attempt);
  }
  std::vector<TestRun> results;
  for (const auto& [alike, attempts] : known)
    if (!is_report_command(tests.test(alike[0]).declared.command))
      add_rounds(results, tests, alike, attempts);
  for (const auto& [name, attempts] : unknown)
    for (const Attempt& attempt : attempts) results.push_back(round_of(name, attempt));
  return results;
}

}  // namespace xraykit::meson
