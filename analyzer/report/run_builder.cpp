#include "report/run_builder.h"

namespace xraykit {

RunBuilder::Added RunBuilder::add(Test test, const Profile& profile) {
  Test& kept = tests_.emplace_back(std::move(test));
  std::vector<FunctionId> run_functions =
      kept.borrows_latencies() ? sum_.add_calls(profile) : sum_.add(profile);
  describe_test(kept, profile, run_functions);
  std::vector<std::optional<FunctionId>> stored(run_functions.size());
  const auto details = [](const Function& function) {
    return std::tie(function.line, function.column, function.xray_id, function.local, function.name);
  };
  for (FunctionId id = 0; id < stored.size(); ++id)
    if (const Function &ours = sum_.functions()[run_functions[id]], &theirs = profile.functions[id];
        &ours == &theirs || details(ours) == details(theirs))
      stored[id] = run_functions[id];
  return {kept, std::move(run_functions), std::move(stored)};
}

Run RunBuilder::finish(Notes notes, std::optional<BuildTime> build) && {
  Run run = {.profile = std::move(sum_).finish(), .notes = std::move(notes), .build = std::move(build)};
  run.profile.notes += run.notes;
  for (Test& test : tests_) run.tests.push_back(std::move(test));
  mark_flaky_tests(run.tests);
  return run;
}

}  // namespace xraykit
