// libFuzzer's way in. XRAYKIT_FUZZ_TARGET names the target; scripts/fuzz runs them all.
#include <cstdint>
#include <cstdlib>

#include "targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const name = std::getenv("XRAYKIT_FUZZ_TARGET");
  static const xraykit::fuzz::Target target = xraykit::fuzz::find_target(name != nullptr ? name : "");
  xraykit::fuzz::run_target(target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
