// Grows a thread's call tree, and folds it once it has had its share of the recording.
#pragma once

#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

// Stands for any function that the name filter leaves out.
inline constexpr uint64_t kExcludedKey = 1;

// A path is known by a hash of its functions, which is also the context of its callees. The entry hook can
// work that out without waiting for memory, so the cache misses of nested calls overlap. Among the paths that
// fit a recording, the chance that two hashes agree is about one in a billion.
constexpr uint64_t path_key(uint64_t context, uint64_t key) { return mix(context ^ key); }

uint32_t add_path(Thread& thread, const Frame* caller, uint64_t key);

// The node for a call of `key` from `caller`, or zero if there is no room for one.
inline uint32_t find_path(Thread& thread, const Frame* caller, uint64_t key) {
  const KnownPath* known = thread.paths.find(path_key(caller->context, key));
  return known != nullptr ? known->node : add_path(thread, caller, key);
}

// A node under which a signal handler's lane hangs its calls on `interrupted`, a node of another lane.
uint32_t graft_path(Thread& thread, uint32_t interrupted);

uint64_t key_of_site(uint64_t site);

// Stops addresses that have passed to another module from finding the old one's nodes.
void forget_replaced_modules(Thread& thread);

}  // namespace xraykit::runtime
