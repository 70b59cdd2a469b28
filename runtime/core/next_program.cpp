#include "runtime/core/next_program.h"

#include <sys/stat.h>

#include "runtime/core/gate.h"
#include "runtime/core/options.h"

namespace xraykit::runtime {
namespace {

// Where the program named its folder in full, it means to record elsewhere, as a nested test runner does.
bool goes_on_recording(const char* const* variables) {
  constexpr std::string_view kPrefix = "XRAYKIT_DIR=";
  for (; variables != nullptr && *variables != nullptr; ++variables) {
    if (!starts_with(*variables, kPrefix)) continue;
    const char* folder = *variables + kPrefix.size();
    struct stat theirs = {}, ours = {};
    return *folder == '/' || (sys(SYS_newfstatat, AT_FDCWD, folder, &theirs, 0) == 0 &&
                              sys(SYS_newfstatat, AT_FDCWD, g_options.directory.c_str(), &ours, 0) == 0 &&
                              theirs.st_ino == ours.st_ino);
  }
  return false;
}

// Linkers put notes straight after the program headers. Ours is that of link/module.cpp.
bool is_instrumented(const char* path) {
  constexpr std::string_view kName("xraykit\0", 8);
  char buffer[1536];
  const std::string_view start = File(path, O_RDONLY | O_NONBLOCK).read(buffer, sizeof buffer);
  if (!starts_with(start, "\177ELF")) return false;
  for (size_t at = 0; at < start.size(); at += 4)
    if (starts_with(after(start, at), kName)) return true;
  return false;
}

}  // namespace

void check_next_program(uintptr_t path, uintptr_t variables, uintptr_t slot) {
  if (g_process.sink == nullptr || g_options.directory.empty() || (variables != 0 && !is_readable(variables)))
    return;
  if (goes_on_recording(reinterpret_cast<const char* const*>(variables)) ||
      !is_instrumented(reinterpret_cast<const char*>(path)))
    return;
  const Gate opens_recording(slot);
  if (g_process.sink != nullptr) g_process.sink->child_goes_untraced();
}

}  // namespace xraykit::runtime
