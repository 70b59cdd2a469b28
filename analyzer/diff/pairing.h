// Which tests of two reports can be compared, and with which.
#pragma once

#include <array>
#include <set>

#include "diff/comparison.h"

namespace xraykit {

// One of the reports.
class Side {
 public:
  Side(const ReportFolder& report, std::string_view label);

  const std::vector<Test>& tests() const { return report_.index().tests; }
  std::string in_report(std::string_view what) const;

  // Why a test's figures say nothing, or nothing if they do.
  std::string excuse(size_t index) const;

  // Throws if its counts are only lower bounds.
  TestProfile read(size_t index) const;
  TestProfile read_with_cases(size_t index) const;

 private:
  const ReportFolder& report_;
  std::string_view label_;
  std::set<std::pair<std::string_view, uint32_t>> failed_;  // With the round.
};

using TestPair = std::array<size_t, 2>;

// The rounds of a test that say something are paired in order, so a retry is compared with a first try that
// passed, and a first round, which may fill caches, with a first round.
std::vector<TestPair> pair_tests(const Side& before, const Side& after,
                                 std::vector<UncomparedTest>& uncompared);

}  // namespace xraykit
