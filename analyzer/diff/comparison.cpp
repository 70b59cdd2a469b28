#include "diff/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>

#include "analysis/profile_sum.h"
#include "diff/same_build.h"
#include "names/readable_name.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/text.h"

namespace xraykit {
namespace {

// Where the runner gives no verdict, a crash is one.
bool has_failed(const Test& test) {
  return test.status == TestStatus::kFailed || test.timed_out ||
         (test.status == TestStatus::kUnknown && test.main_process_died());
}

// One of the two reports.
class Side {
 public:
  Side(const ReportFolder& report, std::string_view label) : report_(report), label_(label) {
    for (const Test& test : tests())
      if (has_failed(test)) failed_.emplace(test.name, test.round);
  }

  const std::vector<Test>& tests() const { return report_.index().tests; }
  std::string in_report(std::string_view what) const {
    return fmt::format("{} in the {} report", what, label_);
  }

  // Why a test's figures say nothing, or nothing if they do.
  std::string excuse(size_t index) const {
    const Test& test = tests()[index];
    if (has_failed(test)) return in_report("failed");
    if (!test.case_of.empty() && failed_.contains({test.case_of, test.round}))
      return in_report("its binary failed");
    return test.status == TestStatus::kSkipped ? in_report("skipped") : "";
  }

  TestProfile read(size_t index) const {
    TestProfile stored = report_.read_test(index);
    for (const Note& note : stored.profile.notes.all())
      // A child that the test starts untraced is missing from every run alike.
      if (note.lower_bound && note.key != "child_untraced")
        throw Error(
            "cannot compare: the counts of test '{}' in the {} report are only lower bounds ({}); record "
            "both runs in full",
            printable(stored.test.label()), label_, note.message());
    add_up_calls(stored.test, stored.profile);
    return stored;
  }

  ProfileSum sum;

 private:
  const ReportFolder& report_;
  std::string_view label_;
  std::set<std::pair<std::string_view, uint32_t>> failed_;  // With the round.
};

using TestPair = std::array<size_t, 2>;

// The rounds of a test that say something are paired in order, so a retry is compared with a first try that
// passed, and a first round, which may fill caches, with a first round.
std::vector<TestPair> pair_tests(const Side& before, const Side& after,
                                 std::vector<UncomparedTest>& uncompared) {
  std::map<std::string_view, std::deque<size_t>> unpaired;
  std::map<std::string_view, std::string> old_excuses;
  for (size_t index = 0; index < before.tests().size(); ++index) {
    std::deque<size_t>& rounds = unpaired[before.tests()[index].name];
    if (const std::string excuse = before.excuse(index); excuse.empty())
      rounds.push_back(index);
    else
      old_excuses[before.tests()[index].name] = excuse;
  }
  std::vector<TestPair> pairs;
  std::set<std::string_view> in_both, paired;
  for (size_t index = 0; index < after.tests().size(); ++index) {
    const Test& test = after.tests()[index];
    const auto old = unpaired.find(test.name);
    std::string excuse = old == unpaired.end() ? after.in_report("only") : after.excuse(index);
    if (old != unpaired.end()) in_both.insert(test.name);
    if (excuse.empty() && old->second.empty())
      excuse = paired.contains(test.name) ? after.in_report("only") : old_excuses[test.name];
    if (!excuse.empty()) {
      uncompared.push_back({test.label(), excuse});
      continue;
    }
    pairs.push_back({old->second.front(), index});
    paired.insert(test.name);
    old->second.pop_front();
  }
  if (in_both.empty())
    throw Error("cannot compare: the reports have no test in common; compare two runs of the same tests");
  for (const auto& [name, rounds] : unpaired) {
    if (!in_both.contains(name)) uncompared.push_back({std::string(name), before.in_report("only")});
    if (!paired.contains(name)) continue;
    for (const size_t index : rounds)
      uncompared.push_back({before.tests()[index].label(), before.in_report("only")});
  }
  return pairs;
}

template <typename Row>
void sort_worst_first(std::vector<Row>& rows, const NoiseFloor& floor) {
  std::ranges::stable_sort(rows, std::greater(), [&](const Row& row) { return row.weight(floor); });
}

std::vector<FunctionChange> worst_first(std::vector<FunctionChange> functions, const NoiseFloor& floor) {
  sort_worst_first(functions, floor);
  return functions;
}

struct PairResult {
  TestChange change;
  std::vector<Breach> breaches;
};

PairResult compare_pair(const TestProfile& before, const TestProfile& after, const Gate& gate) {
  require_same_build(before, after);
  TestChange change = {.name = after.test.label()};
  const auto functions = worst_first(compare_functions(before.profile, after.profile, false), gate.floor);
  for (const FunctionChange& function : functions) change.add(function);
  if (const double weight = change.weight(gate.floor); weight != 0 && !functions.empty()) {
    const FunctionChange& extreme = weight > 0 ? functions.front() : functions.back();
    if (extreme.weight(gate.floor) * weight > 0)
      change.culprit =
          extreme.function == standard_library() && extreme.source ? extreme.source : extreme.function;
  }
  return {change, gate.check(change.name, change, functions)};
}

// Worst test first, as the list of tests has them.
void sort_breaches(Comparison& comparison) {
  std::map<std::string_view, size_t> ranks;
  for (const TestChange& test : comparison.tests) ranks.emplace(test.name, ranks.size());
  std::ranges::stable_sort(comparison.breaches, {},
                           [&](const Breach& breach) { return ranks.at(breach.test); });
}

}  // namespace

Comparison compare_reports(const ReportFolder& old_report, const ReportFolder& new_report, const Gate& gate,
                           const ViewOptions& view) {
  Side old_side(old_report, "old"), new_side(new_report, "new");
  Comparison comparison = {.gate = gate};
  const std::vector<TestPair> pairs = pair_tests(old_side, new_side, comparison.uncompared);
  parallel_in_order(pairs.size(), [&](size_t pair) -> std::function<void()> {
    TestProfile before = old_side.read(pairs[pair][0]), after = new_side.read(pairs[pair][1]);
    if (!before.test.has_trace() || !after.test.has_trace()) {
      const UncomparedTest untraced = {after.test.label(),
                                       (after.test.has_trace() ? old_side : new_side).in_report("no trace")};
      return [&, untraced] { comparison.uncompared.push_back(untraced); };
    }
    PairResult result = compare_pair(before, after, gate);
    return [&, result = std::move(result), before = std::move(before), after = std::move(after)] {
      old_side.sum.add_calls(before.profile);
      new_side.sum.add_calls(after.profile);
      comparison.whole.add(result.change);
      comparison.tests.push_back(result.change);
      comparison.breaches.insert(comparison.breaches.end(), result.breaches.begin(), result.breaches.end());
    };
  });
  if (comparison.tests.empty() && !pairs.empty())
    throw Error(
        "cannot compare: no test in common has a trace in both reports; build both with SANITIZER=xray");
  if (comparison.tests.empty() && gate.is_set())
    throw Error(
        "cannot compare: the gate has no test to check, since none passed in both reports ('{}': {}); "
        "gate two runs in which some test passes",
        printable(comparison.uncompared.front().name), comparison.uncompared.front().reason);

  comparison.before = std::move(old_side.sum).finish();
  comparison.after = std::move(new_side.sum).finish();
  if (view.group)
    for (Profile* sum : {&comparison.before, &comparison.after}) group_instantiations(*sum);
  comparison.functions =
      worst_first(compare_functions(comparison.before, comparison.after, view.unfold), gate.floor);
  std::erase_if(comparison.functions,
                [&](const FunctionChange& change) { return change.weight(gate.floor) == 0; });
  sort_worst_first(comparison.tests, gate.floor);
  sort_breaches(comparison);
  return comparison;
}

}  // namespace xraykit
