#include "runtime/link/resident_copy.h"

#include <sys/mman.h>

#include <algorithm>

#include "runtime/base/memory.h"

namespace xraykit::runtime {
namespace {

// The copy's pointers still lead into the plugin, and must be moved with it. The runtime has not run yet, so
// its data holds only constants and pointers, and any word that looks like an address in the plugin is one.
// Some of the plugin's own words may be changed wrongly, which does no harm: its code never runs in the copy.
void relocate(Range data, Range image, uintptr_t shift) {
  for (uintptr_t at = round_up(data.begin, sizeof at); at + sizeof at <= data.end; at += sizeof at)
    if (uintptr_t& word = *reinterpret_cast<uintptr_t*>(at); word >= image.begin && word <= image.end)
      word += shift;
}

}  // namespace

const Services* make_resident_copy(const dl_phdr_info& module) {
  const uintptr_t page = page_size();
  Range image = {UINTPTR_MAX, 0};
  for (const ElfW(Phdr)* segment = module.dlpi_phdr; segment != module.dlpi_phdr + module.dlpi_phnum;
       ++segment)
    if (const uintptr_t begin = module.dlpi_addr + segment->p_vaddr; segment->p_type == PT_LOAD)
      image = {std::min(image.begin, begin / page * page), std::max(image.end, begin + segment->p_memsz)};
  void* const memory = map_private(image.end - image.begin);
  if (memory == nullptr) return nullptr;
  const uintptr_t shift = reinterpret_cast<uintptr_t>(memory) - image.begin;

  for (const ElfW(Phdr)* segment = module.dlpi_phdr; segment != module.dlpi_phdr + module.dlpi_phnum;
       ++segment) {
    if (segment->p_type != PT_LOAD) continue;
    const uintptr_t from = module.dlpi_addr + segment->p_vaddr;
    const Range to = {from + shift, from + shift + segment->p_filesz};
    __builtin_memcpy(reinterpret_cast<void*>(to.begin), reinterpret_cast<const void*>(from),
                     segment->p_filesz);
    if ((segment->p_flags & PF_W) != 0) relocate(to, image, shift);
    if ((segment->p_flags & PF_X) == 0) continue;
    const int protection = PROT_READ | PROT_EXEC | ((segment->p_flags & PF_W) != 0 ? PROT_WRITE : 0);
    if (sys(SYS_mprotect, to.begin / page * page, to.end - to.begin / page * page, protection) != 0) {
      sys(SYS_munmap, memory, image.end - image.begin);
      return nullptr;
    }
  }
  return reinterpret_cast<const Services*>(reinterpret_cast<uintptr_t>(&kServices) + shift);
}

}  // namespace xraykit::runtime
