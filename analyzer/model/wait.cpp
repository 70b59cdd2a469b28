#include "model/wait.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace xraykit {

std::string_view wait_name(WaitKind kind) {
  constexpr std::array kNames = {"other", "sleep", "lock",   "condition", "join",
                                 "child", "I/O",   "vacant", "outside"};
  return kNames.at(std::to_underlying(kind));
}

std::vector<Holdup> add_up(std::vector<Holdup> holdups) {
  std::map<std::pair<FunctionId, WaitKind>, uint64_t> sums;
  for (const Holdup& holdup : holdups) sums[{holdup.function, holdup.kind}] += holdup.duration;
  holdups.clear();
  for (const auto& [key, duration] : sums)
    holdups.push_back({.duration = duration, .function = key.first, .kind = key.second});
  std::ranges::stable_sort(holdups, std::greater(), &Holdup::duration);
  return holdups;
}

}  // namespace xraykit
