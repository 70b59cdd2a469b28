// What `-u xraykit_link_executable` adds: a start before any library's constructor, which may already call
// into the program, as libstdc++'s does with a replaced malloc. A library may not have this section.
#include <unistd.h>

#include "runtime/link/services.h"

namespace {

void start_first(int, char**, char** variables) {
  if (environ == nullptr) environ = variables;  // libc is about to do the same.
  xraykit::runtime::start_module();
}

}  // namespace

extern "C" {
[[gnu::used, gnu::section(".preinit_array")]] void (*xraykit_link_executable)(int, char**,
                                                                              char**) = start_first;
}
