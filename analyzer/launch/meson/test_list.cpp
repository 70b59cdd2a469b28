#include "launch/meson/test_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <iterator>
#include <set>

#include "support/text.h"

namespace xraykit::meson {
namespace {

constexpr int kMismatch = -1000;

struct Group {
  std::string project;
  std::string suites;  // Joined with '+'.

  std::string label() const { return suites.empty() ? project : project + ':' + suites; }
};

Group group_of(const Test& test) {
  Group group;
  for (const std::string& suite : test.suites) {
    const size_t colon = suite.find(':');
    group.project = suite.substr(0, colon);
    if (colon != std::string::npos)
      group.suites += (group.suites.empty() ? "" : "+") + suite.substr(colon + 1);
  }
  return group;
}

// What Meson may call a test: two forms from version 1.0, and one from 1.12.
std::set<std::string> logged_names(const Test& test) {
  const Group group = group_of(test);
  return {test.name, group.label() + " / " + test.name,
          (group.suites.empty() ? "" : group.suites + " - ") + group.project + ':' + test.name};
}

std::vector<std::string> unique_names(const std::vector<Test>& tests) {
  std::map<std::string, std::set<std::string>> groups;
  for (const Test& test : tests) groups[test.name].insert(group_of(test).label());
  std::map<std::string, int> uses;
  std::vector<std::string> names;
  for (const Test& test : tests) {
    const std::string name =
        groups[test.name].size() > 1 ? group_of(test).label() + " / " + test.name : test.name;
    const int use = ++uses[name];
    names.push_back(use == 1 ? name : fmt::format("{} ({})", name, use));
  }
  return names;
}

const std::string* find(const Environment& variables, const std::string& name) {
  const auto entry = variables.find(name);
  return entry == variables.end() ? nullptr : &entry->second;
}

}  // namespace

TestList::TestList(std::vector<Test> tests, Environment inherited)
    : tests_(std::move(tests)), inherited_(std::move(inherited)), unique_names_(unique_names(tests_)) {
  for (size_t index = 0; index < tests_.size(); ++index) {
    by_command_[tests_[index].declared.command].push_back(index);
    for (const std::string& name : logged_names(tests_[index])) by_logged_name_[name].push_back(index);
  }
}

TestList::Indices TestList::identify(const Invocation& invocation, const std::string& logged_name) const {
  const auto named = by_logged_name_.find(logged_name);
  if (named != by_logged_name_.end() && named->second.size() == 1) return named->second;
  Indices candidates = with_command_in(invocation.command);
  if (named != by_logged_name_.end()) {
    Indices both;
    std::ranges::set_intersection(candidates, named->second, std::back_inserter(both));
    candidates = both.empty() ? named->second : both;
  }
  Indices best;
  int best_score = INT_MIN;
  for (const size_t index : candidates) {
    const int score = likeness(tests_[index].declared, invocation);
    if (score > best_score) best.clear();
    best_score = std::max(best_score, score);
    if (score == best_score) best.push_back(index);
  }
  return best;
}

// Wrappers and emulators come before a test's own command, and --test-args after it.
TestList::Indices TestList::with_command_in(const std::vector<std::string>& words) const {
  for (auto first = words.begin(); first != words.end(); ++first) {
    std::vector<std::string> command;
    const Indices* longest = nullptr;
    for (auto word = first; word != words.end(); ++word) {
      command.push_back(valid_utf8(*word));
      const auto next = by_command_.lower_bound(command);
      if (next == by_command_.end() || std::ranges::mismatch(command, next->first).in1 != command.end())
        break;
      if (next->first.size() == command.size()) longest = &next->second;
    }
    if (longest != nullptr) return *longest;
  }
  return {};
}

// A variable that a test appends to shows only in part, and one that all tests inherit says nothing.
int TestList::likeness(const Invocation& declared, const Invocation& seen) const {
  int score = declared.directory == seen.directory ? 0 : kMismatch;
  for (const auto& [name, value] : declared.environment) {
    const std::string* actual = find(seen.environment, name);
    const std::string* inherited = find(inherited_, name);
    if (actual == nullptr || !actual->contains(value))
      score += kMismatch;
    else if (inherited != nullptr && *inherited == *actual)
      score += *actual == value ? 0 : kMismatch;
    else
      score += *actual == value ? 2 : 1;
  }
  return score;
}

}  // namespace xraykit::meson
