#if defined(__aarch64__)

#include "runtime/recorder/stubs.h"

namespace xraykit::runtime {

bool install_cheap_stub(Module&, uint64_t, uint32_t, bool) { return true; }
bool install_bare_stub(Module&, uint64_t, uintptr_t, uint32_t) { return false; }
StubProbes make_stub_probes(Module&) { return {}; }

}  // namespace xraykit::runtime

#endif
