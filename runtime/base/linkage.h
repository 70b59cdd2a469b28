// Reads a loaded module's dynamic section, as the loader does.
#pragma once

#include <link.h>

#include <string_view>

#include "runtime/base/system.h"

namespace xraykit::runtime {

struct Linkage {
  static Linkage of(const dl_phdr_info& module);

  uintptr_t value(ElfW(Sxword) tag) const;

  // The loader relocates these only where the section is writable.
  template <typename T>
  const T* table(ElfW(Sxword) tag) const {
    const uintptr_t address = value(tag);
    return reinterpret_cast<const T*>(address != 0 && address < bias ? address + bias : address);
  }

  // The default version of a symbol that the module defines and exports, or null.
  const ElfW(Sym) * find(std::string_view name) const;

  uintptr_t bias;
  const ElfW(Dyn) * dynamic;
  Range read_only;  // After relocation.
};

}  // namespace xraykit::runtime
