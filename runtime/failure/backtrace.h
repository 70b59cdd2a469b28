// Walks the real stack, through code that is not instrumented too. It takes no lock, and cannot fault.
#pragma once

#include <ucontext.h>

#include "runtime/failure/call_frames.h"

namespace xraykit::runtime {

struct Backtrace {
  uint32_t depth;
  bool is_whole;  // It reaches the start of the thread.
};

// Each fills `frames` with an address within each frame's instruction, innermost first.
Backtrace trace_from_signal(const ucontext_t& context, uintptr_t* frames, uint32_t most);
// The first frame is that of the call whose return address lies at `slot`.
Backtrace trace_from_call(uintptr_t slot, uintptr_t* frames, uint32_t most);

// Its `dlpi_phdr` is null if no module holds the address.
dl_phdr_info loaded_module_at(uintptr_t address);

}  // namespace xraykit::runtime
