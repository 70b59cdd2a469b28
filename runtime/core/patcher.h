// Turns clang's XRay sleds into calls of our hooks, and back, while other threads may be running them.
#pragma once

#include "runtime/core/modules.h"

namespace xraykit::runtime {

inline constexpr size_t kSledSize = 11;

enum class Patch : uint8_t { kOff, kOn };

struct Patcher {
  bool with_events;  // The default recorder has no use for custom and typed events.
  bool failed;
};

extern Patcher g_patcher;

// Each leaves out what the name filter excludes, and returns false if the code could not be made writable.
bool patch_module(Module& module, Patch patch);
bool patch_function(Module& module, uint32_t id, Patch patch);
// Also decides for modules that are loaded later.
bool patch_all(Patch patch);

uint32_t function_count(Module& module);
uintptr_t function_address(Module& module, uint32_t id);  // Zero for an id that is not there.

// Where the last sled ends of the function whose entry sled ends at `key`; zero if that is not known.
uintptr_t end_of_last_sled(Module& module, uintptr_t key);
// For the exit sled that ends at `end`, in code that is writable.
void turn_off_exit_sled(uintptr_t end);

// The XRay id that the patcher left in the sled whose call returns to `return_address`.
uint32_t id_in_sled(uintptr_t return_address);
uint32_t id_in_exit_sled(uintptr_t return_address);
// Whether that is such a call, in code that may since have been unloaded.
bool follows_sled(uintptr_t return_address);
// An id has room for no higher module number, so this one stands for all from here on.
inline constexpr uint32_t kLastSledObject = 127;

}  // namespace xraykit::runtime
