#pragma once

#include <cstdint>

namespace xraykit::runtime {

// Overwrites the start of one of libc's functions with a jump to `replacement`, which so gets every call:
// those of libc itself, of sanitizers and of libraries that are loaded later too. False if that is refused.
bool detour(uintptr_t function, uintptr_t replacement);

template <typename Function>
bool detour(Function* function, Function* replacement) {
  return detour(reinterpret_cast<uintptr_t>(function), reinterpret_cast<uintptr_t>(replacement));
}

}  // namespace xraykit::runtime
