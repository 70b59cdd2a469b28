// Takes a function off the shared hooks, and gives it a few instructions of its own that only count its calls
// and keep the stack. Call each Locked, from inside the function. `key` is its entry hook's.
#pragma once

#include "runtime/core/modules.h"

namespace xraykit::runtime {

// False if the code could not be changed. Where there are no stubs, the hooks' C++ does their work, and this
// has nothing to do.
bool install_cheap_stub(Module& module, uint64_t key, uint32_t index, bool notes_calls);
// For a function that ends at `end`, with or without a cheap stub.
bool install_bare_stub(Module& module, uint64_t key, uintptr_t end, uint32_t index);

// Functions that only run stubs, so that hook_costs.cpp can time those. They count into counter 0, which no
// function has, and watch a tick word that always reads zero, so the thread's fast_tick must be zero. All are
// null if they cannot be made.
struct StubProbes {
  static constexpr uint32_t kCalls = 2;

  // The first has the stubs of kCalls calls, one after another, and the second twice as many.
  void (*cheap[2])(), (*bare[2])();
};
StubProbes make_stub_probes(Module& module);

}  // namespace xraykit::runtime
