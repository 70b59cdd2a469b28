// The slow path behind the hooks.
//
// A hook's own assembly handles one case: a call directly below the top frame, on a path seen before. The
// rest comes here: a thread's first call, a new path, a tick, a call after a longjmp or in a signal handler,
// and all calls in XRay's modes. An event has a slot (see call_stack.h) and a key, which is the address that
// its hook returns to, and so tells which function it is.
#pragma once

#include "runtime/core/sink.h"

namespace xraykit::runtime {

void on_hook(Hook hook, uintptr_t slot, uint64_t key, uint64_t value);

void on_event(bool typed, uintptr_t slot, uint64_t type, const char* data, size_t size);

// A libc or C++ runtime function that an instrumented module is about to call.
enum class Import : uint32_t {
  kSetThreadName,
  kPrctl,
  kSyscall,
  kExit,
  kExec,
  kExecOfDescriptor,
  kExecWithEnvironment,
  kExecWithList,
  kSpawn,
  kUnwind,
  kBeginCatch,
  kThrow,
  kAbort,
  kFailedCheck,  // One of libstdc++'s own assertions, which then aborts.
  kRaise,
  kKill,
  kRestrict,
  kBlocking,
  // Blocking functions whose first argument tells which thread they wait for.
  kLockMutex,
  kLockShared,
  kJoinHandle,
  kJoinObject
};
using formats::recording::WaitKind;

void on_import(Import import, WaitKind wait, uintptr_t slot, const uint64_t* arguments);

}  // namespace xraykit::runtime
