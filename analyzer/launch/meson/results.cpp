#include "launch/meson/results.h"

#include <fmt/format.h>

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

// Of several rounds, a failure counts most, then one whose verdict is lost.
TestStatus worse(TestStatus a, TestStatus b) {
  for (const TestStatus status : {TestStatus::kFailed, TestStatus::kUnknown, TestStatus::kPassed})
    if (a == status || b == status) return status;
  return TestStatus::kSkipped;
}

uint64_t monotonic_moment(double seconds_since_1970) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const auto ago = static_cast<uint64_t>(std::max(0.0, now.count() - seconds_since_1970) * 1e9);
  return monotonic_now() - std::min(ago, monotonic_now());
}

RunnerTiming timing_of(const std::vector<Attempt>& attempts) {
  RunnerTiming timing;
  for (const auto& [launch, logged] : attempts)
    if (logged != nullptr)
      timing.test_nanoseconds += static_cast<uint64_t>(std::max(0.0, logged->seconds) * 1e9);
  // The end of one round says nothing of a process that died in another.
  const auto cut_short = [](const Attempt& attempt) {
    return attempt.logged != nullptr &&
           (attempt.logged->result == "TIMEOUT" || attempt.logged->result == "INTERRUPT");
  };
  const auto& [launch, logged] = attempts.back();
  if (launch == nullptr || logged == nullptr || (attempts.size() > 1 && !cut_short(attempts.back())))
    return timing;
  timing.runner_pid = launch->meson_pid;
  timing.timed_out = logged->result == "TIMEOUT";
  timing.interrupted = logged->result == "INTERRUPT";
  timing.ended_at = monotonic_moment(logged->started + logged->seconds);
  return timing;
}

void move_recordings(const fs::path& from, const fs::path& to) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(from, absent)) {
    fs::create_directories(to);
    fs::path target = to / entry.path().filename();
    if (fs::exists(target)) target = to / (from.filename().native() + '.' + target.filename().native());
    fs::rename(entry.path(), target);
  }
}

TestRun join(std::string name, const std::vector<Attempt>& attempts) {
  TestRun test{.name = std::move(name), .status = TestStatus::kSkipped, .timing = timing_of(attempts)};
  for (const auto& [launch, logged] : attempts) {
    test.status = worse(test.status, logged != nullptr ? status_of(logged->result) : TestStatus::kUnknown);
    if (launch == nullptr) continue;
    if (test.recordings.empty())
      test.recordings = launch->recordings;
    else
      move_recordings(launch->recordings, test.recordings);
  }
  return test;
}

TestRun result_of(const TestList& tests, const TestList::Indices& alike,
                  const std::vector<Attempt>& attempts) {
  constexpr size_t kMostNames = 3;
  std::string name = tests.unique_name(alike[0]);
  for (size_t other = 1; other < std::min(alike.size(), kMostNames); ++other)
    name += " | " + tests.unique_name(alike[other]);
  if (alike.size() > kMostNames) name += fmt::format(" | {} more", alike.size() - kMostNames);
  TestRun test = join(name, attempts);
  if (alike.size() > 1)
    test.notes.add({.key = "ambiguous_test",
                    .text =
                        "ambiguous: these tests have the same command, directory and environment, so they "
                        "are added up; 'xraykit run -- meson test' tells apart those with different names"});
  return test;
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
      results.push_back(result_of(tests, alike, attempts));
  for (const auto& [name, attempts] : unknown) results.push_back(join(name, attempts));
  return results;
}

}  // namespace xraykit::meson
