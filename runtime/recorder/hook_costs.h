// Measures what each tier adds to a call, here and now, so that a reader can take it out of the times.
#pragma once

#include "runtime/core/modules.h"

namespace xraykit::runtime {

// From outside any hook, once the recorder is active.
void measure_timed_cost(const Trampolines& hooks);
// When a function of this module has been given a stub. Call it Locked.
void prepare_stub_probes(Module& module);
// Repeats the measurement of stubs, for an average over the run: the processor's speed changes.
void measure_stub_costs();
// For a forked child's recording.
void store_hook_costs();

}  // namespace xraykit::runtime
