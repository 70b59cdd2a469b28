#include "report/run_builder.h"

namespace xraykit {

RunBuilder::Added RunBuilder::add(Test test, const Profile& profile) {
  Test& kept = tests_.emplace_back(std::move(test));
  std::vector<FunctionId> run_functions =
      kept.borrows_latencies() ? sum_.add_calls(profile) : sum_.add(profile);
  describe_test(kept, profile, run_functions);
  return {kept, std::move(run_functions)};
}

Run RunBuilder::finish(Notes notes, std::optional<BuildTime> build) && {
  Run run = {.profile = std::move(sum_).finish(), .notes = std::move(notes), .build = std::move(build)};
  run.profile.notes += run.notes;
  for (Test& test : tests_) run.tests.push_back(std::move(test));
  mark_flaky_tests(run.tests);
  return run;
}

}  // namespace xraykit
