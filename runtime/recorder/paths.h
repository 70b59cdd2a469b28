// Grows a thread's call tree within its share of the recording, and ties open calls to their nodes.
//
// A node stands for a path, such as main > parse > next_token, and holds the figures of all calls made that
// way. A timed call looks its node up as it begins. A cheap call does not, as that is most of a hook's cost:
// its stub pushes a frame that only names the function. Such a frame is placed, which gives it its node, only
// if it is still open when a tick or a timed callee comes.
#pragma once

#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

// A path is known by a hash of its functions, which is also the context of its callees. The entry hook can
// work that out without waiting for memory, so the cache misses of nested calls overlap. Among the paths that
// fit a recording, the chance that two hashes agree is about one in a billion.
constexpr uint64_t path_key(uint64_t context, uint64_t key) { return mix(context ^ key); }

// Why a path is wanted. Most paths of a large program take no time to speak of, so they must not use up the
// room of those that do.
enum class Claim : uint8_t {
  kCall,  // It was called. Without room it gets no node.
  kTime,  // Time was spent there. Without room it gets a pathless node, known by caller and callee alone.
};

// With this off, every call makes a claim of kTime.
void set_pathless_calls_allowed(bool allowed);

uint32_t add_path(Thread& thread, const Frame& caller, uint64_t key, Claim claim);

// The node for a call of `key` from `caller`, which must be placed; or zero.
inline uint32_t find_path(Thread& thread, const Frame& caller, uint64_t key, Claim claim) {
  const KnownPath* known = thread.paths.find(path_key(caller.context, key));
  return known != nullptr ? known->node : add_path(thread, caller, key, claim);
}

// Ties a frame, whose caller is tied, to its node or to none.
inline void tie(Frame& frame, uint32_t offset, bool is_timed) {
  constexpr uint64_t kNoContext = UINT64_MAX;
  const Frame& caller = (&frame)[-1];
  frame.node = offset;
  frame.context = offset != 0 ? node_at(offset).context : kNoContext;
  const bool is_call = offset != 0 && !is_transparent(node_at(offset));
  frame.pool = is_call && is_timed ? offset : caller.pool;
  frame.anchor = is_call && !is_pathless(node_at(offset)) ? offset : caller.anchor;
}

// Makes `node`, or zero for none, the root of the calls to come.
void set_base(Thread& thread, uint32_t node);

uint64_t key_of_frame(const Frame& frame);

// Places the frames that stubs have pushed: each gets its node, and the earliest start that it can have had.
void place_frames(Thread& thread, Claim claim);

// For a signal handler's lane: hangs its calls under those that are open in the lane that it interrupted.
void graft_onto(Thread& thread, const Thread& interrupted);

// A transparent node, or one that readers do not see. Zero if there is no room.
uint32_t add_unlisted_node(Thread& thread, uint64_t site);

// Stops addresses that have passed to another module from finding the old one's nodes.
void forget_replaced_modules(Thread& thread);

}  // namespace xraykit::runtime
