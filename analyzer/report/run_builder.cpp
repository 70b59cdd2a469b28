#include "report/run_builder.h"

namespace xraykit {

RunBuilder::Added RunBuilder::add(Position position, Test test, const Profile& profile) {
  std::unique_lock lock(mutex_);
  Test& kept = tests_[position] = std::move(test);
  std::vector<FunctionId> run_functions =
      kept.borrows_latencies() ? sum_.add_calls(profile) : sum_.add(profile);
  lock.unlock();
  describe_test(kept, profile, run_functions);
  return {kept, std::move(run_functions)};
}

Run RunBuilder::finish(Notes notes, std::optional<BuildTime> build) && {
  Run run = {.profile = std::move(sum_).finish(), .notes = std::move(notes), .build = std::move(build)};
  run.profile.notes += run.notes;
  for (auto& [position, test] : tests_) run.tests.push_back(std::move(test));
  return run;
}

}  // namespace xraykit
