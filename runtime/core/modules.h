// The instrumented executable and libraries that this process has loaded, now or earlier.
#pragma once

#include "runtime/base/text.h"
#include "runtime/core/copy.h"
#include "runtime/core/thread.h"

namespace xraykit::runtime {

struct Module {
  uint32_t number;  // 0 for the executable. A library that is loaded again keeps its number.
  std::string_view path, build_id;
  uintptr_t bias;
  Range extent;  // Kept after dlclose, since destructors still run there, until another module takes it.
  Range code;    // Its largest segment of code, which alone is patched.
  Range all_code;
  int code_protection;
  Copy* copy;             // Null once its destructors have run.
  const Range* excluded;  // Link-time addresses that the name filter leaves out, in order.
  size_t excluded_count;
  uint32_t written_generation;                 // The last sink to have stored its name.
  const formats::xray::SledEntry** functions;  // The first sled of each function, once someone has asked.
  uint32_t function_count;
  uint32_t load;  // Modules::loads, when it was last loaded.
  uintptr_t exit_stubs[2];
  uint32_t stub_bytes;  // How much of its room for stubs is taken.

  bool has_sleds() const { return copy != nullptr && copy->sleds != copy->sleds_end; }
  bool excludes(uintptr_t address) const;
};

struct Modules {
  static constexpr uint32_t kMost = 4096;

  Module* all[kMost];
  uint32_t count;         // Including 0, which is null in a host that is not instrumented.
  uint32_t replacements;  // How often addresses have passed from one module to another.
  uint32_t loads;
  bool patch_new;
  bool filter_failed;
  bool lost_one;  // There was no room to register it.
};

extern Modules g_modules;

// Registers every copy in the caller's namespace that is not yet, and turns its hooks on.
void register_modules(const Copy& caller, const Services& owner);
void unregister_module(Copy& copy);

void find_module_path(const dl_phdr_info& info, Path& path);
void find_build_id(const dl_phdr_info& info, Text<256>& hex);

Module* module_at(uintptr_t address);
bool any_module_is_loaded();
bool any_module_has_sleds();

}  // namespace xraykit::runtime
