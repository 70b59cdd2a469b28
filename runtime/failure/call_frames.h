// Reads a module's .eh_frame, which tells for each instruction where the caller's registers were saved.
//
// The compiler's own unwinder cannot serve: C programs do not link it, it takes the loader's lock, and it
// crashes on a damaged stack. Unwinding later, from a copy of the stack, would put secrets in the recording.
#pragma once

#include <link.h>

#include "runtime/base/system.h"

namespace xraykit::runtime {

// By DWARF's numbers.
struct Registers {
#if defined(__x86_64__)
  static constexpr unsigned kCount = 17, kStackPointer = 7;
#else
  static constexpr unsigned kCount = 32, kStackPointer = 31;
#endif

  uintptr_t stack_pointer() const { return value[kStackPointer]; }
  // An address within the instruction that the frame is running.
  uintptr_t instruction() const { return was_interrupted ? pc : pc - 1; }

  uintptr_t value[kCount];
  uintptr_t pc;
  bool was_interrupted;  // By a signal. Otherwise `pc` is a return address.
};

// Reads the stack without faulting.
class StackReader {
 public:
  // `known` need not be checked.
  explicit StackReader(Range known) : known_(known) {}
  bool read(uintptr_t address, uintptr_t& word);

 private:
  Range known_;
};

enum class Unwound : uint8_t { kToCaller, kAtOutermost, kLost };

// Turns the registers of a frame in `module` into those of its caller.
Unwound unwind_frame(Registers& registers, const dl_phdr_info& module, StackReader& stack);

}  // namespace xraykit::runtime
