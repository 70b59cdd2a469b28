// Time that a thread spent asleep or blocked. Times are nanoseconds.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/function.h"

namespace xraykit {

enum class WaitKind : uint8_t {
  kOther,
  kSleep,
  kLock,
  kCondition,
  kJoin,
  kChild,
  kIo,
  kVacant,   // No wait: the time between two short threads that share a Thread.
  kOutside,  // Outside any traced call, so there is no function to blame.
};

// As reports spell it: "lock".
std::string_view wait_name(WaitKind kind);

struct Wait {
  uint64_t start = 0;
  uint64_t duration = 0;    // Until the thread ran again.
  FunctionId function = 0;  // The innermost of the project's.
  WaitKind kind = WaitKind::kOther;
  uint64_t queued = 0;  // Of the duration, at its end: awake, but not yet running.

  uint64_t end() const { return start + duration; }
};

// A wait, or a part of one, that held a test up.
struct Holdup {
  uint64_t start = 0;
  uint64_t duration = 0;
  FunctionId function = 0;
  WaitKind kind = WaitKind::kOther;
  uint32_t pid = 0;  // Of the process that led the test then.
};

// One for each function and kind, longest first, with no start and no pid.
std::vector<Holdup> add_up(std::vector<Holdup> holdups);

}  // namespace xraykit
