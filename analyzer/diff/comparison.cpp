#include "diff/comparison.h"

#include <algorithm>
#include <map>

#include "analysis/profile_sum.h"
#include "diff/chance_jumps.h"
#include "diff/noise.h"
#include "diff/pairing.h"
#include "diff/same_build.h"
#include "names/readable_name.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/text.h"

namespace xraykit {
namespace {

template <typename Row>
void sort_worst_first(std::vector<Row>& rows, const NoiseFloor& floor) {
  std::ranges::stable_sort(rows, std::greater(), [&](const Row& row) { return row.weight(floor); });
}

bool has_case_span(const Profile& profile) {
  for (FunctionId id = 0; id < profile.functions.size(); ++id)
    if (profile.functions[id].kind == Function::Kind::kTestCase) return true;
  return false;
}

void drop_ignored(Changes& changes, const Gate& gate) {
  // The standard library's calls cannot be told apart by caller where they are one row.
  if (std::erase_if(changes, [&](const FunctionChange& change) { return gate.ignores(*change.function); }) !=
      0)
    std::erase_if(changes,
                  [](const FunctionChange& change) { return change.function == standard_library(); });
}

// One test of the new report, against each baseline that has it.
struct TestResult {
  std::string name;
  std::string excuse;
  std::vector<size_t> baselines;
  std::vector<Changes> changes;  // Against each of those.
  Profile before, after;         // The former from the newest of them.
};

class Comparer {
 public:
  Comparer(std::span<const ReportFolder> baselines, const ReportFolder& report, const Gate& gate)
      : new_side_(report, "new"),
        comparison_{.gate = gate, .baselines = baselines.size()},
        sums_(baselines.size()) {
    for (const ReportFolder& baseline : baselines) old_sides_.emplace_back(baseline, "old");
  }

  Comparison compare(const ViewOptions& view) && {
    pair_up();
    ProfileSum before, after;
    const std::vector<std::pair<size_t, Partners>> paired(partners_.begin(), partners_.end());
    parallel_in_order(paired.size(), [&](size_t index) -> std::function<void()> {
      return [&, result = compare_test(paired[index].first, paired[index].second)]() mutable {
        if (result.changes.empty()) return comparison_.uncompared.push_back({result.name, result.excuse});
        before.add_calls(std::exchange(result.before, {}));
        after.add_calls(std::exchange(result.after, {}));
        for (size_t each = 0; each < result.changes.size(); ++each)
          sums_[result.baselines[each]].add(result.changes[each]);
        results_.push_back(std::move(result));
      };
    });
    require_something_compared();
    comparison_.before = std::move(before).finish();
    comparison_.after = std::move(after).finish();
    judge_tests();
    list_functions(view);
    return std::move(comparison_);
  }

 private:
  using Partners = std::vector<std::pair<size_t, size_t>>;  // A baseline, and the test's index there.

  const Gate& gate() const { return comparison_.gate; }

  void pair_up() {
    std::vector<UncomparedTest> uncompared;
    for (size_t side = 0; side < old_sides_.size(); ++side) {
      uncompared.clear();
      for (const auto& [old, index] : pair_tests(old_sides_[side], new_side_, uncompared))
        partners_[index].emplace_back(side, old);
    }
    std::set<std::string> paired, old_names;
    for (const auto& [index, partners] : partners_) paired.insert(new_side_.tests()[index].label());
    for (UncomparedTest& test : uncompared)
      if (old_sides_.size() == 1 || !paired.contains(test.name))
        comparison_.uncompared.push_back(std::move(test));
    for (const Side& side : old_sides_)
      for (const Test& test : side.tests()) old_names.insert(test.name);
    if (std::ranges::none_of(new_side_.tests(),
                             [&](const Test& test) { return old_names.contains(test.name); }))
      throw Error("cannot compare: the reports have no test in common; compare two runs of the same tests");
  }

  // Returns why not, if it cannot.
  std::string add_baseline(TestResult& result, size_t index, const TestProfile& alone, size_t side,
                           size_t old) const {
    const Side& old_side = old_sides_[side];
    const bool was_split = has_cases(old_side.tests(), old), is_split = has_cases(new_side_.tests(), index);
    TestProfile before = was_split && !is_split ? old_side.read_with_cases(old) : old_side.read(old);
    const std::optional<TestProfile> joined =
        is_split && !was_split ? std::optional(new_side_.read_with_cases(index)) : std::nullopt;
    const TestProfile& after = joined ? *joined : alone;
    if (was_split != is_split && has_case_span((is_split ? before : after).profile))
      return (is_split ? old_side : new_side_).in_report("only one case ran");
    if (!before.test.has_trace() || !after.test.has_trace())
      return (after.test.has_trace() ? old_side : new_side_).in_report("no trace");
    require_same_build(before, after);
    result.baselines.insert(result.baselines.begin(), side);
    drop_ignored(*result.changes.insert(result.changes.begin(),
                                        compare_functions(before.profile, after.profile, false)),
                 gate());
    if (!before.profile.measures_cpu || !after.profile.measures_cpu)
      for (FunctionChange& change : result.changes.front()) change.cpu = {};
    if (result.changes.size() == 1)
      std::tie(result.before, result.after) = std::pair(std::move(before.profile), after.profile);
    return "";
  }

  TestResult compare_test(size_t index, const Partners& partners) const {
    TestResult result = {new_side_.tests()[index].label(), "ignored"};
    if (gate().ignores(new_side_.tests()[index])) return result;
    const TestProfile after = new_side_.read(index);
    for (auto partner = partners.rbegin(); partner != partners.rend(); ++partner) {
      try {
        result.excuse = add_baseline(result, index, after, partner->first, partner->second);
      } catch (const Error&) {
        // After a change of compiler, the older baselines are of no use, and must not be in the way.
        if (partner->first + 1 == old_sides_.size()) throw;
        result.excuse = "its older baselines cannot be compared";
      }
    }
    return result;
  }

  // As when a change affects only tests that skip themselves, or that the user has left out of the gate.
  bool was_nothing_meant_to_count() const {
    const auto was_traced = [](const Test& test) { return !test.processes.empty(); };
    const auto is_excused = [&](const Test& test) {
      return test.status == TestStatus::kSkipped || gate().ignores(test) || !was_traced(test);
    };
    return std::ranges::all_of(new_side_.tests(), is_excused) &&
           std::ranges::any_of(new_side_.tests(), was_traced);
  }

  void require_something_compared() const {
    if (!results_.empty() || was_nothing_meant_to_count()) return;
    const auto lacks_trace = [](const UncomparedTest& test) { return test.reason.starts_with("no trace"); };
    if (std::ranges::any_of(comparison_.uncompared, lacks_trace))
      throw Error(
          "cannot compare: no test in common has a trace in both reports; build both with SANITIZER=xray");
    if (gate().is_set())
      throw Error(
          "cannot compare: the gate has no test to check, since none passed in both reports ('{}': {}); "
          "gate two runs in which some test passes",
          printable(comparison_.uncompared.front().name), comparison_.uncompared.front().reason);
  }

  void judge_test(const std::string& name, Learnt learnt) {
    sort_worst_first(learnt.functions, gate().floor);
    TestChange& change = comparison_.tests.emplace_back(TestChange{learnt.whole, name});
    if (const double weight = change.weight(gate().floor); weight != 0 && !learnt.functions.empty()) {
      const FunctionChange& extreme = weight > 0 ? learnt.functions.front() : learnt.functions.back();
      if (extreme.weight(gate().floor) * weight > 0)
        change.culprit =
            extreme.function == standard_library() && extreme.source ? extreme.source : extreme.function;
    }
    comparison_.whole.add(change);
    std::ranges::move(gate().check(name, change, learnt.functions), std::back_inserter(comparison_.breaches));
    run_noise_.add(learnt.functions);
    chance_.add_test(name, learnt);

    std::erase_if(learnt.functions,
                  [](const FunctionChange& function) { return !function.calls.is_unsteady(); });
    const auto widest = std::ranges::max_element(
        learnt.functions, {}, [](const FunctionChange& each) { return each.calls.most - each.calls.least; });
    if (widest != learnt.functions.end())
      comparison_.unsteady.push_back({name, widest->function, widest->calls, learnt.functions.size() - 1});
  }

  void judge_tests() {
    std::vector<double> factors;
    for (const ChangeSum& sum : sums_) factors.push_back(machine_factor(sum.changes()));
    comparison_.machine_factor = factors.back();
    // For each test, its newest baselines are added up with the other tests' newest.
    std::vector<ChangeSum> by_age(
        results_.empty() ? 0 : std::ranges::max(results_, {}, [](const TestResult& each) {
                                 return each.changes.size();
                               }).changes.size());
    for (TestResult& result : results_) {
      for (size_t each = 0; each < result.changes.size(); ++each)
        scale_old_cpu(result.changes[each], factors[result.baselines[each]]);
      for (size_t age = 0; age < by_age.size(); ++age)
        by_age[age].add(result.changes.rbegin()[static_cast<ptrdiff_t>(age % result.changes.size())]);
      judge_test(result.name, learn_noise(std::exchange(result.changes, {})));
    }
    sort_worst_first(comparison_.tests, gate().floor);
    std::ranges::stable_sort(comparison_.unsteady, std::greater(),
                             [](const Unsteady& each) { return each.calls.most - each.calls.least; });
    if (results_.size() > 1) {
      std::erase_if(comparison_.breaches, [&](const Breach& breach) { return chance_.explains(breach); });
      judge_whole_run(by_age);
    }
    sort_breaches();
  }

  FunctionTable breached_functions() const {
    FunctionTable functions;
    for (const Breach& breach : comparison_.breaches)
      if (breach.function) functions.intern(breach.function);
    return functions;
  }

  // In a suite of short tests, a function has enough CPU time to be judged only over all of them.
  void judge_whole_run(const std::vector<ChangeSum>& by_age) {
    std::vector<Changes> sums;
    for (auto sum = by_age.rbegin(); sum != by_age.rend(); ++sum) sums.push_back(sum->changes());
    const Learnt learnt = learn_noise(sums);
    const FunctionTable named = breached_functions();
    for (const Breach& breach :
         Gate{.cpu = gate().cpu, .floor = gate().floor}.check("", learnt.whole, learnt.functions))
      if (breach.function && !named.find(*breach.function)) comparison_.breaches.push_back(breach);
  }

  // Functions before whole tests, counts before times since they are certain, and then the largest growth.
  void sort_breaches() {
    std::ranges::stable_sort(comparison_.breaches, {}, [](const Breach& breach) {
      return std::tuple(!breach.function, breach.measure == Measure::kTime, breach.measure == Measure::kCpu,
                        breach.function == standard_library(), -breach.figure.growth());
    });
  }

  void list_functions(const ViewOptions& view) {
    if (view.group)
      for (Profile* sum : {&comparison_.before, &comparison_.after}) group_instantiations(*sum);
    Changes& functions = comparison_.functions =
        compare_functions(comparison_.before, comparison_.after, view.unfold);
    drop_ignored(functions, gate());
    const FunctionTable breached = breached_functions();
    FunctionTable noisy;
    for (const FunctionChange& noise : run_noise_.changes()) noisy.intern(noise.function);
    for (FunctionChange& change : functions)
      if (const auto id = noisy.find(*change.function); id && !breached.find(*change.function))
        for (const auto member : {&Change::calls, &Change::library_calls, &Change::time})
          (change.*member).slack = (run_noise_.changes()[*id].*member).slack;
    sort_worst_first(functions, gate().floor);
    std::erase_if(functions, [&](const FunctionChange& change) { return change.weight(gate().floor) == 0; });
    std::ranges::stable_sort(functions, {}, [&](const FunctionChange& change) {
      return change.weight(gate().floor) > 0 ? breached.find(*change.function).value_or(UINT32_MAX)
                                             : UINT32_MAX;
    });
  }

  std::vector<Side> old_sides_;
  Side new_side_;
  Comparison comparison_;
  std::map<size_t, Partners> partners_;  // By the new report's test.
  std::vector<ChangeSum> sums_;          // By baseline.
  std::vector<TestResult> results_;
  ChangeSum run_noise_;
  ChanceJumps chance_{comparison_.gate};
};

}  // namespace

Comparison compare_reports(std::span<const ReportFolder> baselines, const ReportFolder& after,
                           const Gate& gate, const ViewOptions& view) {
  return Comparer(baselines, after, gate).compare(view);
}

}  // namespace xraykit
