#pragma once

#include <vector>

#include "model/profile.h"

namespace xraykit {

// One function over all its paths and threads. Times are in the profile's ticks.
struct FunctionAccount {
  FunctionId function = 0;
  uint64_t count = 0;
  uint64_t timed = 0;
  uint64_t unfinished = 0;
  uint64_t total = 0;  // Recursive time counts once.
  uint64_t self = 0;
  uint64_t net_self = 0;   // Self time less the tracer's estimated cost.
  uint64_t net_total = 0;  // Likewise, for the function and its callees.
  uint64_t cpu = 0;        // Of the net self time: on a processor,
  uint64_t wait = 0;       // and asleep or blocked.
  uint64_t cpu_total = 0;  // On a processor, with its callees.
  uint64_t min = 0, p50 = 0, p90 = 0, p99 = 0, max = 0;
  bool estimated = false;  // Its calls or its callees' were sampled, so its self time is an estimate.

  bool sampled() const { return timed < count; }
};

// A row for each function that was called or took time, in order of id.
std::vector<FunctionAccount> account_functions(const Profile& profile);

// By CPU time, then by name.
void sort_hottest_first(std::vector<FunctionAccount>& rows, const FunctionTable& functions);

}  // namespace xraykit
