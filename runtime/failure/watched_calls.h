// What the calls that link/imports.cpp watches tell about a failure or a hang.
#pragma once

#include "runtime/core/events.h"

namespace xraykit::runtime {

// After on_import.
void learn_from_import(Import import, uintptr_t slot, const uint64_t* arguments);

}  // namespace xraykit::runtime
