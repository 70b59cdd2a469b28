#include "model/run.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace xraykit {
namespace {

void add_totals(Test& test, const Profile& profile, const Thread& thread) {
  const auto add = [&](FunctionId function, const CallStats& stats, uint64_t self) {
    if (profile.functions[function].kind == Function::Kind::kPathless) return;
    test.calls += stats.count;
    test.overhead += std::min(stats.overhead, self);
    test.cpu += stats.cpu(self);
  };
  const std::vector<uint64_t> self = thread.tree.self_times();
  for (NodeId id = 1; id < self.size(); ++id) add(thread.tree[id].function, thread.tree[id].stats, self[id]);
  for (const PathlessCalls& calls : thread.pathless) add(calls.callee, calls.stats, calls.self);
  test.traced += thread.tree.total();
}

}  // namespace

std::string_view status_name(TestStatus status) {
  constexpr std::array kNames = {"unknown", "passed", "failed", "skipped"};
  return kNames.at(std::to_underlying(status));
}

std::string_view ending_name(Process::Ending ending) {
  constexpr std::array kNames = {"unknown", "exit", "exec", "abrupt", "running"};
  return kNames.at(std::to_underlying(ending));
}

TestStatus worse_status(TestStatus a, TestStatus b) {
  for (const TestStatus status : {TestStatus::kFailed, TestStatus::kUnknown, TestStatus::kPassed})
    if (a == status || b == status) return status;
  return TestStatus::kSkipped;
}

bool Test::main_process_died() const {
  return std::ranges::any_of(processes, [this](const Process& process) {
    return process.ending == Process::Ending::kAbrupt &&
           !std::ranges::contains(processes, process.parent_pid, &Process::pid);
  });
}

std::string Test::label() const {
  return round == 0 ? name : name + " (round " + std::to_string(round) + ")";
}

uint64_t Test::wait() const {
  uint64_t sum = 0;
  for (const Holdup& holdup : holdups) sum += holdup.duration;
  return sum;
}

bool has_parent_among(const Process& process, const std::vector<Process>& processes) {
  return process.parent_pid != 0 && std::ranges::contains(processes, process.parent_pid, &Process::pid);
}

bool is_unexpected_crash(const Incident& incident, const std::vector<Process>& processes) {
  return incident.kind == Incident::Kind::kSignal && is_crash_signal(incident.signal) &&
         !has_parent_among(processes[incident.process], processes);
}

bool has_cases(std::span<const Test> tests, size_t index) {
  return index + 1 < tests.size() && tests[index + 1].case_of == tests[index].name;
}

void mark_flaky_tests(std::vector<Test>& tests) {
  std::map<std::string_view, std::set<TestStatus>> verdicts;
  for (const Test& test : tests)
    if (test.round != 0) verdicts[test.name].insert(test.status);
  for (Test& test : tests)
    if (const auto seen = verdicts.find(test.name); seen != verdicts.end())
      test.is_flaky |=
          seen->second.contains(TestStatus::kPassed) && seen->second.contains(TestStatus::kFailed);
}

void add_up_calls(Test& test, const Profile& profile) {
  test.calls = test.traced = test.overhead = test.cpu = 0;
  test.measures_cpu = profile.measures_cpu;
  for (const Thread& thread : profile.threads) add_totals(test, profile, thread);
}

void describe_test(Test& test, const Profile& profile, std::span<const FunctionId> run_functions) {
  add_up_calls(test, profile);
  test.processes = profile.processes;
  test.notes = profile.notes;
  test.holdups = profile.holdups;
  for (Holdup& holdup : test.holdups) holdup.function = run_functions[holdup.function];
  test.incidents = profile.incidents;
  if (test.status == TestStatus::kPassed || test.status == TestStatus::kSkipped)
    std::erase_if(test.incidents, [&](const Incident& incident) {
      return !test.case_of.empty() || !is_unexpected_crash(incident, test.processes);
    });
  test.open_stacks.clear();
  for (const Thread& thread : profile.threads) {
    if (thread.open_stack.empty() || !profile.processes[thread.process].was_stopped()) continue;
    OpenStack& stack = test.open_stacks.emplace_back(
        OpenStack{thread.process, thread.tid, thread.name, thread.open_stack, thread.state});
    for (Span& call : stack.calls) call.function = run_functions[call.function];
  }
  std::ranges::stable_sort(test.open_stacks, std::greater(),
                           [](const OpenStack& stack) { return stack.calls.back().start; });
}

}  // namespace xraykit
