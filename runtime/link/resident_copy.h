// A copy of the runtime that belongs to no module, and so outlives them all.
//
// In a host that is not instrumented, the first plugin has to provide the owner. But dlclose must still
// unload that plugin. So its image is copied to memory that the loader knows nothing of, and the runtime runs
// there.
#pragma once

#include "runtime/link/services.h"

namespace xraykit::runtime {

// `module` is this copy's own, whose runtime has not started. Null if the system allows no new code.
const Services* make_resident_copy(const dl_phdr_info& module);

}  // namespace xraykit::runtime
