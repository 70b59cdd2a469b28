// What `-u xraykit_link_executable` adds: a start before any library's constructor, which may already call
// into the program, as libstdc++'s does with a replaced malloc. A library may not have this section.
#include "runtime/link/services.h"

extern "C" {
[[gnu::used,
  gnu::section(".preinit_array")]] void (*xraykit_link_executable)(int, char**,
                                                                   char**) = xraykit::runtime::start_module;
}
