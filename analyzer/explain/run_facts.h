// What one run of a test did, reduced to what can be compared with another run.
#pragma once

#include <map>
#include <set>

#include "model/profile.h"

namespace xraykit {

// Functions have the ids of a table that all the runs share. Times are nanoseconds on one clock for the run.
struct RunFacts {
  struct Reach {
    uint64_t calls = 0;
    uint64_t first = UINT64_MAX;
    std::optional<FunctionId> caller;  // The project's function under which it was first called.
  };

  // A thread is known from run to run by the function that it starts in, and by how many such came before it.
  struct Role {
    FunctionId start = 0;
    uint32_t number = 0;
    bool is_main = false;  // Of the first process.
    auto operator<=>(const Role&) const = default;
  };

  struct Event {
    Role role;
    FunctionId function = 0;
    bool is_last = false;  // The thread's last call of the function, and not its first.
    auto operator<=>(const Event&) const = default;
  };

  std::map<FunctionId, Reach> reached;  // The project's functions.
  std::map<Event, uint64_t> events;
  uint64_t failed_at = UINT64_MAX;  // What it did after that is no cause.
  std::vector<std::string> after;   // The tests or cases that ran before it, the nearest last.
};

RunFacts facts_of(const Profile& profile, FunctionTable& shared);

}  // namespace xraykit
