#include "explain/explain.h"

#include <algorithm>

#include "explain/differences.h"
#include "explain/findings.h"
#include "explain/source_lines.h"
#include "support/parallel.h"

namespace xraykit {
namespace {

struct Round {
  const Test& test() const { return report->index().tests[index]; }

  const ReportFolder* report;
  size_t index;
};

using RoundsByName = std::map<std::string_view, std::vector<Round>>;

void add_rounds(RoundsByName& rounds, const ReportFolder& report) {
  for (size_t index = 0; index < report.index().tests.size(); ++index)
    rounds[report.index().tests[index].name].push_back({&report, index});
}

bool was_stopped(const Test& test) { return std::ranges::any_of(test.processes, &Process::was_stopped); }

// A binary that only reported its failed cases has nothing to add.
bool is_told_by_its_cases(const Round& round) {
  const std::vector<Test>& tests = round.report->index().tests;
  const Test& test = round.test();
  if (std::ranges::any_of(test.incidents,
                          [](const Incident& each) { return each.kind != Incident::Kind::kExit; }))
    return false;
  for (size_t index = round.index + 1; index < tests.size() && tests[index].case_of == test.name; ++index)
    if (tests[index].status == TestStatus::kFailed) return true;
  return false;
}

bool went_wrong(const Round& round) {
  const Test& test = round.test();
  if (test.status == TestStatus::kPassed || test.status == TestStatus::kSkipped)
    return !test.incidents.empty();
  return (test.status == TestStatus::kFailed || !test.incidents.empty() ||
          (test.case_of.empty() && was_stopped(test))) &&
         !is_told_by_its_cases(round);
}

// A report lists a binary's cases in the order in which they ran.
std::vector<std::string> names_before(const Round& round) {
  const Test& own = round.test();
  const auto start = [](const Test& test) {
    return test.processes.empty() ? 0 : test.processes.front().unix_start_ns;
  };
  std::multimap<uint64_t, std::string> earlier;
  for (size_t index = 0; index < round.report->index().tests.size(); ++index) {
    const Test& other = round.report->index().tests[index];
    if (other.case_of != own.case_of || other.round != own.round) continue;
    if (own.case_of.empty() ? start(other) != 0 && start(other) < start(own) : index < round.index)
      earlier.emplace(own.case_of.empty() ? start(other) : index, other.name);
  }
  std::vector<std::string> names;
  for (auto& [moment, name] : earlier) names.push_back(std::move(name));
  return names;
}

std::optional<History> history_of(const std::vector<Round>& own, const std::vector<Round>& earlier) {
  constexpr size_t kMostCompared = 50;
  History history;
  FunctionTable functions;
  std::vector<const Round*> failing, passing;
  for (const std::vector<Round>* rounds : {&own, &earlier})
    for (const Round& round : *rounds) {
      if (round.test().status == TestStatus::kFailed) failing.push_back(&round);
      if (round.test().status == TestStatus::kPassed) passing.push_back(&round);
      history.is_flaky |= round.test().is_flaky;
    }
  if (failing.empty() || (passing.empty() && !history.is_flaky)) return std::nullopt;
  // One that has failed in some baselines and passed in others is not new to it.
  history.is_flaky |= failing.back()->report != own.front().report ||
                      (!passing.empty() && passing.front()->report == own.front().report);

  const auto facts_of_all = [&](const std::vector<const Round*>& rounds) {
    std::vector<RunFacts> all;
    for (const Round* round : std::span(rounds).first(std::min(rounds.size(), kMostCompared))) {
      RunFacts facts = facts_of(round->report->read_test(round->index).profile, functions);
      facts.after = names_before(*round);
      if (!facts.reached.empty()) all.push_back(std::move(facts));
    }
    return all;
  };
  const std::vector<RunFacts> failed = facts_of_all(failing), passed = facts_of_all(passing);
  history.failing = static_cast<uint32_t>(failing.size());
  history.passing = static_cast<uint32_t>(passing.size());
  history.compared_failing = static_cast<uint32_t>(failed.size());
  history.compared_passing = static_cast<uint32_t>(passed.size());
  if (!failed.empty() && !passed.empty()) history.differences = find_differences(failed, passed, functions);
  return history;
}

int urgency(const Test& test) {
  if (test.status == TestStatus::kPassed) return 0;
  if (test.retried) return 1;
  const auto is_crash = [&](const Incident& incident) {
    return is_unexpected_crash(incident, test.processes);
  };
  return std::ranges::any_of(test.incidents, is_crash) ? 4 : test.timed_out ? 3 : 2;
}

}  // namespace

Explanations explain(const ReportFolder& report, std::span<const ReportFolder> baselines,
                     const ExplainOptions& options) {
  RoundsByName own, earlier;
  add_rounds(own, report);
  // A folder of runs may hold this one too.
  for (const ReportFolder& baseline : baselines)
    if (!std::filesystem::equivalent(baseline.path(), report.path())) add_rounds(earlier, baseline);

  std::vector<Round> chosen;
  for (const auto& [name, rounds] : own) {
    const bool is_named = name == options.test;
    if (!options.test.empty() && !is_named && rounds.front().test().case_of != options.test) continue;
    if (const auto round = std::ranges::find_if(rounds, went_wrong); round != rounds.end())
      chosen.push_back(*round);
    else if (is_named && std::ranges::none_of(rounds, is_told_by_its_cases))
      chosen.push_back(rounds.front());
  }
  std::ranges::sort(chosen, {},
                    [](const Round& round) { return std::pair(-urgency(round.test()), round.index); });

  Explanations result = {std::vector<Explanation>(std::min(chosen.size(), options.most))};
  result.left_out = chosen.size() - result.tests.size();
  parallel_for(result.tests.size(), [&](size_t index, unsigned) {
    const Round& round = chosen[index];
    const Profile profile = report.read_test(round.index).profile;
    Explanation& explanation = result.tests[index];
    add_up_calls(explanation.test = round.test(), profile);
    explanation.test.processes = profile.processes;
    explanation.findings = findings_of(explanation.test, profile);
    const auto before = earlier.find(round.test().name);
    if (round.test().status == TestStatus::kFailed)
      explanation.history = history_of(own.at(round.test().name),
                                       before != earlier.end() ? before->second : std::vector<Round>());
    if (!options.source_root.empty()) add_source_lines(explanation, options.source_root);
  });
  return result;
}

}  // namespace xraykit
