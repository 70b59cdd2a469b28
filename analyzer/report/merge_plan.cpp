#include "report/merge_plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/account.h"
#include "analysis/library_folding.h"

namespace xraykit {
namespace {

using Part = MergedTest::Part;
// A test of the runner's, then its cases.
using Family = std::vector<Part>;

// How often it called each of the project's functions, and each of its cases.
using Work = std::map<std::string, uint64_t>;

Work work_of(const Family& family) {
  Work work;
  for (const Part& part : std::span(family).subspan(1)) ++work[part.test().name];
  const Profile profile = family.front().report->read_test(family.front().index).profile;
  for (const FunctionAccount& row : account_functions(profile))
    if (const Function& function = profile.functions[row.function]; !is_library(function))
      work[function.symbol] += row.count;
  return work;
}

// Whether at least two did something that no other did.
bool each_has_own_work(const std::vector<Work>& works) {
  std::map<std::string_view, std::vector<size_t>> doers;
  for (size_t index = 0; index < works.size(); ++index)
    for (const auto& [item, calls] : works[index]) doers[item].push_back(index);
  std::set<size_t> with_own_work;
  for (const auto& [item, who] : doers)
    if (who.size() == 1) with_own_work.insert(who.front());
  return with_own_work.size() > 1;
}

// Shards of a table-driven test call the same functions, so only equal counts show a repeat. A failed try
// that was run again has other counts, but nothing of its own that the next one lacks.
bool are_shards(const std::vector<Family>& families) {
  std::vector<Work> works;
  bool any_failed = false;
  for (const Family& family : families) {
    const Test& test = family.front().test();
    if (test.round != 0 || test.is_fixture) return false;
    any_failed |= test.status == TestStatus::kFailed;
    works.push_back(work_of(family));
  }
  return any_failed ? each_has_own_work(works)
                    : std::ranges::count(works, works.front()) != std::ssize(works);
}

// In order of first appearance.
std::vector<std::vector<Family>> families_by_name(std::span<const ReportFolder> reports) {
  std::vector<std::vector<Family>> groups;
  std::map<std::string_view, size_t> places;
  for (const ReportFolder& report : reports) {
    const std::vector<Test>& tests = report.index().tests;
    std::set<std::string_view> seen;
    for (size_t index = 0; index < tests.size(); ++index) {
      const Test& test = tests[index];
      if (seen.contains(test.case_of) && !test.case_of.empty()) {
        groups[places.at(test.case_of)].back().push_back({&report, index});
        continue;
      }
      seen.insert(test.name);
      const auto [place, added] = places.try_emplace(test.name, groups.size());
      (added ? groups.emplace_back() : groups[place->second]).push_back({{&report, index}});
    }
  }
  return groups;
}

void add_as_one(std::vector<MergedTest>& plan, const std::vector<Family>& families) {
  std::map<std::string_view, size_t> places;
  for (const Family& family : families)
    for (const Part& part : family) {
      const auto [place, added] = places.try_emplace(part.test().name, plan.size());
      (added ? plan.emplace_back() : plan[place->second]).parts.push_back(part);
    }
}

}  // namespace

std::vector<MergedTest> plan_merge(std::span<const ReportFolder> reports) {
  std::vector<MergedTest> plan;
  for (std::vector<Family>& families : families_by_name(reports)) {
    // Where a test was skipped, it did not run again.
    const auto is_skipped = [](const Family& family) {
      return family.front().test().status == TestStatus::kSkipped;
    };
    if (!std::ranges::all_of(families, is_skipped)) std::erase_if(families, is_skipped);
    if (families.size() == 1 || is_skipped(families.front()) || are_shards(families)) {
      add_as_one(plan, families);
      continue;
    }
    for (uint32_t round = 1; round <= families.size(); ++round)
      for (const Part& part : families[round - 1]) plan.push_back({round, {part}});
  }
  return plan;
}

}  // namespace xraykit
