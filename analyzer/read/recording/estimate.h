// Turns what the recorder booked for one thread into counts and times that add up. docs/timing.md has the
// model. Times are nanoseconds.
//
// Self times come measured. What is left to estimate is on which paths the counted calls were made, and how
// much of each function's time was the tracer's.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "model/profile.h"

namespace xraykit::recording {

// What was booked to one call path, or to one pathless call.
struct Booked {
  uint64_t calls = 0;                       // Timed, so known to be on this path.
  uint64_t samples = 0, sampled_calls = 0;  // Counted calls that were seen here, and how many they stand for.
  uint64_t unfinished = 0;
  uint64_t self = 0, off_cpu = 0, waited = 0, tracer = 0;
  uint64_t pathless = 0;  // A path's time in pathless callees; a pathless call's outermost total.
  uint64_t min = UINT64_MAX, max = 0;
};

// Calls of a function that were counted without a path.
struct CountedCalls {
  FunctionId function = 0;
  bool is_bare = false;
  uint64_t calls = 0;
};

// What each tier adds to a call at most, and what the shortest call takes by itself.
struct CallCosts {
  double timed = 0, cheap = 0, bare = 0, plain = 0;
};

struct Bookings {
  std::vector<Booked> paths;                                               // By node of the thread's tree.
  std::vector<Booked> pathless;                                            // By the thread's pathless calls.
  std::map<std::optional<FunctionId>, std::vector<CountedCalls>> counted;  // By test case, if there is one.
};

// By function: the one that called it first, if any. No function may be among its own first callers.
using FirstCallers = std::span<const std::optional<FunctionId>>;

// Fills in the statistics of the thread's tree and of its pathless calls, whose time goes into the tree as
// leaves of the pathless function. Counted calls that no path of their case could have made become the
// thread's unplaced calls, whose `functions` the caller fills in.
void estimate(Thread& thread, Bookings bookings, const CallCosts& costs, FirstCallers first_callers,
              FunctionTable& functions);

}  // namespace xraykit::recording
