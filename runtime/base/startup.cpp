#include "runtime/base/startup.h"

#include <elf.h>
#include <unistd.h>

#include "runtime/base/text.h"

namespace xraykit::runtime {
namespace {

uintptr_t* entry_of(uintptr_t type) {
  uintptr_t* entry = g_startup.auxiliary;
  while (entry[0] != type && entry[0] != AT_NULL) entry += 2;
  return entry;
}

}  // namespace

Startup g_startup;

// The stack holds the arguments, a null, the first environment, a null, and the vector. The program may have
// cleared any of those pointers since, but none of them is a small number, as a type is.
Startup Startup::of(int count, char** arguments, char** variables) {
  constexpr uintptr_t kLowestAddress = 4096;
  auto* word = reinterpret_cast<uintptr_t*>(arguments + count);
  while (*word == 0 || *word >= kLowestAddress) ++word;
  return {variables, word};
}

uintptr_t auxiliary_value(uintptr_t type) {
  const uintptr_t* entry = entry_of(type);
  return entry[0] == type ? entry[1] : 0;
}

uintptr_t& process_wide_word() { return entry_of(AT_NULL)[1]; }

std::string_view environment(const char* name) {
  if (auxiliary_value(AT_SECURE) != 0) return "";
  for (char** entry = __environ != nullptr ? __environ : g_startup.variables;
       entry != nullptr && *entry != nullptr; ++entry) {
    size_t length = 0;
    while (name[length] != '\0' && name[length] == (*entry)[length]) ++length;
    if (name[length] == '\0' && (*entry)[length] == '=') return *entry + length + 1;
  }
  return "";
}

}  // namespace xraykit::runtime
