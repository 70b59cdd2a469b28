#include "report/merge_plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "model/library_folding.h"

namespace xraykit {
namespace {

using Part = MergedTest::Part;
// A test of the runner's, then its cases.
using Family = std::vector<Part>;

// The names of its cases, and of the project's functions that it called outside them.
std::set<std::string> work_of(const Family& family) {
  std::set<std::string> work;
  for (const Part& part : std::span(family).subspan(1)) work.insert(part.test().name);
  const Profile profile = family.front().report->read_test(family.front().index).profile;
  for (const Thread& thread : profile.threads)
    for (NodeId id = 1; id < thread.tree.size(); ++id)
      if (const Function& function = profile.functions[thread.tree[id].function]; !is_library(function))
        work.insert(function.symbol);
  return work;
}

// Whether at least two did something that no other did.
bool are_shards(const std::vector<Family>& families) {
  if (std::ranges::any_of(families, [](const Family& family) { return family.front().test().round != 0; }))
    return false;
  std::map<std::string, std::vector<size_t>> doers;
  for (size_t index = 0; index < families.size(); ++index)
    for (const std::string& item : work_of(families[index])) doers[item].push_back(index);
  std::set<size_t> with_own_work;
  for (const auto& [item, who] : doers)
    if (who.size() == 1) with_own_work.insert(who.front());
  return with_own_work.size() > 1;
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
