#include "runtime/core/copy.h"

#include "runtime/base/text.h"

namespace xraykit::runtime {

Copy* copy_in(const dl_phdr_info& module, const Copy& caller) {
  Copy* copy = nullptr;
  for_each_note(module, [&](uint32_t type, std::string_view name, std::string_view description) {
    if (type != XRAYKIT_COPY_VERSION || !same(name, "xraykit")) return;
    const int32_t distance = *reinterpret_cast<const int32_t*>(description.data());
    copy = reinterpret_cast<Copy*>(const_cast<char*>(description.data()) + distance);
  });
  // A linker script may have dropped the note.
  if (copy == nullptr && module_holds(module, &caller)) copy = const_cast<Copy*>(&caller);
  return copy != nullptr && copy->self == copy ? copy : nullptr;
}

bool module_holds(const dl_phdr_info& module, const void* address) {
  for (size_t i = 0; i < module.dlpi_phnum; ++i) {
    const ElfW(Phdr) & segment = module.dlpi_phdr[i];
    const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - module.dlpi_addr - segment.p_vaddr;
    if (segment.p_type == PT_LOAD && offset < segment.p_memsz) return true;
  }
  return false;
}

}  // namespace xraykit::runtime
