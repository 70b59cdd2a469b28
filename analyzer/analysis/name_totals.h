#pragma once

#include <string>
#include <vector>

#include "model/profile.h"

namespace xraykit {

// A Total row of a time trace. As in LLVM, a call inside another of the same name adds nothing.
struct NameTotal {
  std::string name;
  uint64_t count = 0;
  uint64_t total_ns = 0;
  uint64_t nested = 0;  // The calls that `count` leaves out.
};

// Over all threads and all calls, however short.
std::vector<NameTotal> totals_by_name(const Profile& profile);

// Longest first.
void sort_totals(std::vector<NameTotal>& totals);

}  // namespace xraykit
