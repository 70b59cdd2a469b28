#include "diff/chance_jumps.h"

#include <algorithm>

namespace xraykit {

bool ChanceJumps::is_past(const Figure& calls, double limits) const {
  return calls.growth() * 100 > limits * gate_.calls.value_or(0) * static_cast<double>(calls.before);
}

void ChanceJumps::add_test(const std::string& name, const Learnt& learnt) {
  constexpr ptrdiff_t kManyCounts = 10;  // More than one loop that polls accounts for.
  if (std::ranges::count_if(learnt.functions, [](const Change& each) { return each.calls.is_unsteady(); }) >=
      kManyCounts)
    restless_[name] = learnt.whole.calls.slack;
  widest_cpu_range_ = std::max(widest_cpu_range_, learnt.whole.cpu.most - learnt.whole.cpu.least);
  for (const FunctionChange& change : learnt.functions) {
    const Figure calls = change.all_calls();
    if (std::max(calls.before, calls.after) < gate_.floor.calls) continue;
    const FunctionId id = functions_.intern(change.function);
    if (id == witnesses_.size()) witnesses_.emplace_back();
    ++witnesses_[id].calling;
    witnesses_[id].growing += is_past(change.calls, 1) || is_past(calls, 1) ? 1 : 0;
  }
}

bool ChanceJumps::explains(const Breach& breach) const {
  if (!breach.function && breach.measure == Measure::kCpu)
    return breach.figure.growth() < static_cast<double>(gate_.cpu_floor(widest_cpu_range_));
  if (!breach.function || breach.measure != Measure::kCalls) return false;
  const auto [calling, growing] = witnesses_.at(functions_.find(*breach.function).value());
  if (breach.figure.is_unsteady() && growing == 1 && !is_past(breach.figure, 2)) return true;
  const auto test = restless_.find(breach.test);
  return test != restless_.end() && growing * 2 <= calling &&
         breach.figure.growth() <= static_cast<double>(test->second);
}

}  // namespace xraykit
