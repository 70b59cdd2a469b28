#include "report/test_duration.h"

#include <algorithm>

namespace xraykit {
namespace {

// From the start of the first chosen process to the end of the last.
template <typename Choose>
uint64_t time_spanned(const Profile& profile, Choose choose) {
  uint64_t start = UINT64_MAX, end = 0;
  for (const Process& process : profile.processes) {
    if (process.end <= process.start || !choose(process)) continue;
    start = std::min(start, process.start);
    end = std::max(end, process.end);
  }
  return end - std::min(start, end);
}

uint64_t recorded_duration(const Profile& profile) {
  uint64_t duration = time_spanned(profile, [](const Process&) { return true; });
  if (duration != 0) return duration;
  for (const Thread& thread : profile.threads) duration = std::max(duration, thread.tree.total());
  return duration;
}

}  // namespace

void set_duration(Test& test, const RunnerTiming& runner, const Profile& profile) {
  const uint64_t given = runner.test_nanoseconds, step = runner.step_nanoseconds;
  if (step == 0) {
    test.duration = given != 0 ? given : recorded_duration(profile);
    return;
  }
  // The runner's figure also has the time that it takes to start a process and to notice its end.
  const uint64_t own =
      time_spanned(profile, [&](const Process& process) { return process.parent_pid == runner.runner_pid; });
  if (own != 0 && given <= own + 2 * step) {
    test.duration = own;
    return;
  }
  const uint64_t recorded = recorded_duration(profile);
  test.duration = recorded + step / 2 >= given ? std::min(recorded, given + step / 2) : given;
  if (test.status != TestStatus::kSkipped) test.duration_step = step;
}

}  // namespace xraykit
