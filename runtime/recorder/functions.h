// What the process has learnt of each function that it called, over all threads and paths.
#pragma once

#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

// How a function's calls are recorded. promotion.h has the rules.
enum class Tier : uint8_t {
  kTimed,  // Two clock reads, and a count on its call path.
  kCheap,  // A count for the function, and a frame.
  kBare,   // A count for the function.
};

struct Function {
  uint64_t site;
  Function* next_in_bucket;
  uint32_t index;               // Among the counters. Zero until it needs one.
  uint32_t written_generation;  // The last recording to have a CountedFunction for it,
  uint32_t record;              // and where.
  uint32_t heat;                // Its short calls, less some for each long one.
  uint32_t tiny_calls;          // Among its latest.
  uint32_t load;                // The Module::load in which it got its tier.
  Tier tier;
  bool is_standard;  // Known to be the standard library's, so it is left out of the latest calls.
  bool is_settled;   // It can go no further.
  uint64_t tallied_shared_calls;
};

// Takes no lock, as a rule, since hundreds of threads may be making their first calls. Null without memory.
Function* function_at(uint64_t site);

// Gives it an index, and a CountedFunction in this recording. False if there is no room.
bool make_countable(Function& function);
// Indexes run from 1 to below this.
uint32_t index_limit();
Function& function_with_index(uint32_t index);

// For a new recording. A forked child inherits stubs, which count without asking.
void store_countable_functions();

}  // namespace xraykit::runtime
