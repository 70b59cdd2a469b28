// Builds profiles from blocks of paths, and merges them.
#pragma once

#include <cstdint>
#include <vector>

#include "model/profile.h"

namespace xraykit {

// One thread's calls, as XRay's profiling mode reports them.
struct ProfileBlock {
  struct Path {
    std::vector<FunctionId> leaf_to_root;
    uint64_t count = 0;
    uint64_t time = 0;  // Callees included.
  };

  uint32_t process = 0;
  uint32_t tid = 0;
  std::vector<Path> paths;  // Equal paths add up.
};

// Adds the block as a thread. Each call is taken to last its path's average. An empty block is an error.
void add_block(Profile& profile, const ProfileBlock& block);

// Both merges can start from an empty profile. A thread that takes in another loses its timeline and its
// open stack, which would no longer nest.

// Threads with the same id become one.
Profile merge_by_thread(Profile first, Profile second);

// All threads become one, with id 0.
Profile merge_by_stack(Profile first, Profile second);

}  // namespace xraykit
