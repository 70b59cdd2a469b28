#include "diff/pairing.h"

#include <deque>
#include <map>

#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

// Where the runner gives no verdict, a crash is one.
bool has_failed(const Test& test) {
  return test.status == TestStatus::kFailed || test.timed_out ||
         (test.status == TestStatus::kUnknown && test.main_process_died());
}

}  // namespace

Side::Side(const ReportFolder& report, std::string_view label) : report_(report), label_(label) {
  for (const Test& test : tests())
    if (has_failed(test)) failed_.emplace(test.name, test.round);
}

std::string Side::in_report(std::string_view what) const {
  return fmt::format("{} in the {} report", what, label_);
}

std::string Side::excuse(size_t index) const {
  const Test& test = tests()[index];
  if (has_failed(test)) return in_report("failed");
  if (test.status == TestStatus::kUnknown && failed_.contains({test.case_of, test.round}))
    return in_report("its binary failed");
  return test.status == TestStatus::kSkipped ? in_report("skipped") : "";
}

TestProfile Side::read(size_t index) const {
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

TestProfile Side::read_with_cases(size_t index) const {
  TestProfile whole = read(index);
  for (size_t next = index + 1; next < tests().size() && tests()[next].case_of == tests()[index].name; ++next)
    whole.profile.append(read(next).profile);
  add_up_calls(whole.test, whole.profile);
  return whole;
}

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
  for (const auto& [name, rounds] : unpaired) {
    if (!in_both.contains(name)) uncompared.push_back({std::string(name), before.in_report("only")});
    if (!paired.contains(name)) continue;
    for (const size_t index : rounds)
      uncompared.push_back({before.tests()[index].label(), before.in_report("only")});
  }
  return pairs;
}

}  // namespace xraykit
