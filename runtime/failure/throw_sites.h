// Where each exception was thrown. By the time that anyone catches it, that stack is gone.
#pragma once

#include <cstdint>

namespace xraykit::runtime {

struct ThrowSite {
  static constexpr uint32_t kMostFrames = 32;
  uintptr_t object;  // The exception.
  const void* type;
  uint32_t depth;
  uintptr_t frames[kMostFrames];
};

// Before __cxa_throw.
void note_throw(uintptr_t object, const void* type, uintptr_t slot);

// The std::type_info of the exception that this thread is handling, or null.
const void* handled_exception_type();

// On whichever thread it was thrown. Does nothing if that is not known.
void visit_site_of_handled_exception(void (*visit)(const ThrowSite&));

}  // namespace xraykit::runtime
