#include "read/recording/hook_bills.h"

#include <algorithm>

namespace xraykit::recording {

void Purses::add_stake(const BilledCalls& calls) {
  for (const FunctionId side : {calls.function, calls.caller}) purses_[side].at_stake += calls.bill.sum();
}

// A call's hooks run about half within it and half within its caller. But a processor stalls where it likes,
// so if one of the two has too little time for its half, that time must be in the other.
double Purses::callees_part(const Purse& callee, const Purse& caller) {
  const double most = callee.affordable(), least = 1 - caller.affordable();
  if (least <= most) return std::clamp(0.5, least, most);
  return most > 0 ? most / (most + caller.affordable()) : 0;
}

Bill Purses::pay(const BilledCalls& calls, Bill owed) {
  Purse& purse = purses_.at(calls.function);
  const double own_part = calls.is_shared ? callees_part(purse, purses_.at(calls.caller)) : 1;
  owed.add(calls.bill, own_part);
  const double paid = owed.hooks > 0 ? std::clamp((purse.had - purse.taken.hooks) / owed.hooks, 0.0, 1.0) : 1;
  purse.taken.add(owed, paid);
  Bill passed_on = calls.of_bare_calls;
  passed_on.add(owed, 1 - paid);
  passed_on.add(calls.bill, 1 - own_part);
  return passed_on;
}

double Purses::share_taken(FunctionId function) const {
  const Purse& purse = purses_.at(function);
  return purse.had > 0 ? std::min(purse.taken.hooks, purse.had - purse.taken.plain) / purse.had : 0;
}

}  // namespace xraykit::recording
