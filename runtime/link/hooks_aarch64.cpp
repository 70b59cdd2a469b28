// The compilers' portable hooks (-finstrument-functions). They are ordinary calls from inside the traced
// function, whose frame record gives the slot of its return address.
#if defined(__aarch64__)

#include "runtime/link/hooks.h"
#include "runtime/link/services.h"

namespace xraykit::runtime {
namespace {

struct FrameRecord {
  const FrameRecord* caller;
  uintptr_t return_address;
};

inline void report(Hook hook, const void* own_frame, void* function) {
  const Services* owner = xraykit_copy.owner;
  if (owner == nullptr) return;
  const FrameRecord* traced = static_cast<const FrameRecord*>(own_frame)->caller;
  owner->hook(hook, reinterpret_cast<uintptr_t>(&traced->return_address),
              reinterpret_cast<uintptr_t>(function), reinterpret_cast<uintptr_t>(traced->caller));
  compiler_barrier();  // Keeps our frame record in place for the call.
}

}  // namespace

extern "C" {

[[gnu::noinline]] void __cyg_profile_func_enter(void* function, void*) {
  report(Hook::kPortableEntry, __builtin_frame_address(0), function);
}

[[gnu::noinline]] void __cyg_profile_func_exit(void* function, void*) {
  report(Hook::kPortableExit, __builtin_frame_address(0), function);
}

}  // extern "C"

const Trampolines kTrampolines = {.fentry = reinterpret_cast<void (*)()>(__cyg_profile_func_enter),
                                  .freturn = reinterpret_cast<void (*)()>(__cyg_profile_func_exit)};

}  // namespace xraykit::runtime

#endif
