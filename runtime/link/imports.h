// Tells the runtime when this module calls one of a few library functions that no hook would show: those that
// name a thread, end the process without exit handlers, unwind the stack, may block, or give up rights.
//
// Their slots in the module's PLT are pointed at stubs that report the call and jump on, so no frame is added
// and nothing changes at link time. A module with no such slots (static, -fno-plt) just reports less.
#pragma once

namespace xraykit::runtime {

void watch_own_imports();
// In the owner. Code that is not instrumented, such as libseccomp, is watched only for starting a sandbox.
void watch_plain_modules();

}  // namespace xraykit::runtime
