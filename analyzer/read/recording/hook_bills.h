// Decides whose time the hooks' cost is taken out of.
//
// Ticks spread a function's time over its paths only roughly, so the function as a whole pays for hooks. If
// it has less time than its hooks took, no tick has moved the rest out of its callers, and they pay that
// part. Hooks may also cost less than measured, when they overlap the program, so calls keep their plain
// cost.
#pragma once

#include "model/call_tree.h"

namespace xraykit::recording {

// What some calls' hooks cost, and the least that the calls would have taken without them.
struct Bill {
  double hooks = 0, plain = 0;

  double sum() const { return hooks + plain; }
  void add(const Bill& other, double times = 1) {
    *this = {hooks + other.hooks * times, plain + other.plain * times};
  }
};

// Some calls of one function by another.
struct BilledCalls {
  FunctionId function = 0, caller = 0;
  Bill bill;
  Bill of_bare_calls;     // They have no time of their own, so it is all the caller's.
  bool is_shared = true;  // Otherwise the caller takes no half.
};

// Every function's time and stakes are added first. Then callees pay before their callers.
class Purses {
 public:
  void add_time(FunctionId function, double cpu) { purses_[function].had += cpu; }
  void add_stake(const BilledCalls& calls);
  // `owed` is what their callees passed on. Returns what passes on to the caller.
  Bill pay(const BilledCalls& calls, Bill owed);
  // The part of the function's CPU time that was the hooks'.
  double share_taken(FunctionId function) const;

 private:
  // A function's CPU time, the bills of all the calls of it and by it, and the part of them that it has
  // taken.
  struct Purse {
    double had = 0, at_stake = 0;
    Bill taken;

    double affordable() const { return at_stake > 0 ? had / at_stake : 1; }
  };

  static double callees_part(const Purse& callee, const Purse& caller);

  tsl::robin_map<FunctionId, Purse, IntegerHash> purses_;
};

}  // namespace xraykit::recording
