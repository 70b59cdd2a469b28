// What the kernel left on the first stack: the environment and the auxiliary vector. They are read here,
// since a test may have replaced getenv or getauxval with a mock.
#pragma once

#include <string_view>

#include "runtime/base/system.h"

namespace xraykit::runtime {

struct Startup {
  // From the arguments that glibc passes to every constructor.
  static Startup of(int count, char** arguments, char** variables);

  char** variables;      // For before libc has set `environ`.
  uintptr_t* auxiliary;  // Pairs of a type and a value, up to AT_NULL.
};

extern Startup g_startup;

uintptr_t auxiliary_value(uintptr_t type);

// The value of AT_NULL, which nothing else uses. It is the one word that every library of a process can find,
// whichever loaded it and whatever has been unloaded since.
uintptr_t& process_wide_word();

// Empty when unset, and in a set-uid program.
std::string_view environment(const char* name);

}  // namespace xraykit::runtime
