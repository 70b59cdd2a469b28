// Tells a change in the code from a count that jumped by chance in one test, as when a random seed takes a
// path that none of the baselines took. A change shows wherever the function is called, and chance does not.
#pragma once

#include <map>

#include "diff/gate.h"
#include "diff/noise.h"

namespace xraykit {

class ChanceJumps {
 public:
  explicit ChanceJumps(const Gate& gate) : gate_(gate) {}

  void add_test(const std::string& name, const Learnt& learnt);
  // Once every test has been added.
  bool explains(const Breach& breach) const;

 private:
  // The tests that call a function often enough to tell, and those in which its count passed the limit.
  struct Witnesses {
    size_t calling = 0, growing = 0;
  };

  bool is_past(const Figure& calls, double limits) const;

  const Gate& gate_;
  FunctionTable functions_;
  std::vector<Witnesses> witnesses_;
  std::map<std::string, uint64_t> restless_;  // Tests in which many counts vary, with their total's slack.
  uint64_t widest_cpu_range_ = 0;             // Among the tests' totals.
};

}  // namespace xraykit
