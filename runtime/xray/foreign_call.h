// Calls the program's own code from inside a hook, which has saved only the integer registers.
#pragma once

#include "runtime/base/system.h"

namespace xraykit::runtime {

// Which other registers may hold something: around a sled only those that pass arguments and results.
enum class Live : uint8_t { kArguments, kEverything };

using ForeignFunction = void (*)();

void call_with_registers_saved(ForeignFunction function, uint64_t a, uint64_t b, uint64_t c, Live live);

template <typename Function>
void call_foreign(Function function, uint64_t a, uint64_t b, uint64_t c, Live live) {
  call_with_registers_saved(reinterpret_cast<ForeignFunction>(function), a, b, c, live);
}

}  // namespace xraykit::runtime
