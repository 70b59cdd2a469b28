// Decides what becomes of a test that is in several of the reports being merged.
#pragma once

#include <span>
#include <vector>

#include "read/report_folder.h"

namespace xraykit {

// One test of the result.
struct MergedTest {
  struct Part {
    const ReportFolder* report;
    size_t index;

    const Test& test() const { return report->index().tests[index]; }
  };

  uint32_t round = 0;
  std::vector<Part> parts;  // To be added up.
};

// A test that did different work in different reports, as when a binary's cases are sharded, is added up. One
// that did the same work again, as a fixture's setup does in each shard, has a round for each time.
std::vector<MergedTest> plan_merge(std::span<const ReportFolder> reports);

}  // namespace xraykit
