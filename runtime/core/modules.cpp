#include "runtime/core/modules.h"

#include <elf.h>
#include <sys/mman.h>

#include <algorithm>

#include "runtime/base/startup.h"
#include "runtime/core/analyzer.h"
#include "runtime/core/options.h"
#include "runtime/core/patcher.h"
#include "runtime/core/process.h"
#include "runtime/core/threads.h"

namespace xraykit::runtime {
namespace {

void widen(Range& range, Range part) {
  range = range.end == 0 ? part : Range{std::min(range.begin, part.begin), std::max(range.end, part.end)};
}

void find_ranges(const dl_phdr_info& info, Module& module) {
  module.extent = module.code = module.all_code = {};
  for (size_t i = 0; i < info.dlpi_phnum; ++i) {
    const ElfW(Phdr) & segment = info.dlpi_phdr[i];
    if (segment.p_type != PT_LOAD) continue;
    const Range range = {info.dlpi_addr + segment.p_vaddr,
                         info.dlpi_addr + segment.p_vaddr + segment.p_memsz};
    widen(module.extent, range);
    if ((segment.p_flags & PF_X) != 0) widen(module.all_code, range);
    // Of several code segments, the largest: what lies between them must not be made executable.
    if ((segment.p_flags & PF_X) == 0 || segment.p_memsz < module.code.end - module.code.begin) continue;
    module.code = range;
    module.code_protection = PROT_READ | PROT_EXEC | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0);
  }
}

void apply_name_filter(Module& module) {
  static const char* arguments[Options::kMostFilters + 4];
  if (g_options.filter_count == 0 || g_modules.filter_failed) return;
  arguments[1] = "filter-functions";
  arguments[2] = module.path.data();
  __builtin_memcpy(arguments + 3, g_options.filters, g_options.filter_count * sizeof *arguments);
  const File output = scratch_file();
  g_modules.filter_failed = !run_analyzer(arguments, output, "include= and exclude=");
  const size_t count = g_modules.filter_failed ? 0 : output.size() / sizeof(Range);
  Range* ranges = count != 0 ? allocate<Range>(count) : nullptr;
  if (ranges == nullptr) return;
  module.excluded_count =
      output.read(reinterpret_cast<char*>(ranges), count * sizeof(Range)).size() / sizeof(Range);
  module.excluded = ranges;
}

Module* find_or_add(const dl_phdr_info& info) {
  static Path path;
  Text<256> build_id;
  find_module_path(info, path.clear());
  find_build_id(info, build_id);
  for (uint32_t number = 1; number < g_modules.count && !build_id.empty(); ++number) {
    Module* known = g_modules.all[number];
    if (known->copy == nullptr && same(known->build_id, build_id) && same(known->path, path)) return known;
  }
  const uint32_t number = is_executable(info) ? 0 : std::max(g_modules.count, 1U);
  Module* module = number < Modules::kMost ? allocate<Module>() : nullptr;
  if (module == nullptr) return nullptr;
  *module = {.number = number, .path = keep(path), .build_id = keep(build_id)};
  apply_name_filter(*module);
  publish(g_modules.all[number], module);
  publish(g_modules.count, std::max(g_modules.count, number + 1));
  return module;
}

void evict_overlapping(const Module& module, bool moved) {
  for (uint32_t number = 1; number < g_modules.count; ++number) {
    Module& other = *g_modules.all[number];
    if (&other == &module || other.extent.end <= module.extent.begin ||
        module.extent.end <= other.extent.begin)
      continue;
    other.extent = {};
    moved = true;
  }
  g_modules.replacements += moved;
}

void register_module(const dl_phdr_info& info, Copy& copy, const Services& owner) {
  const Locked locked;
  suggest_analyzer(copy.analyzer_path);
  if (copy.module != nullptr) return;
  Module* module = find_or_add(info);
  if (module == nullptr) {
    g_modules.lost_one = true;
    return announce_change();
  }
  const bool moved = module->code.end != 0 && module->bias != info.dlpi_addr;
  module->bias = info.dlpi_addr;
  module->copy = &copy;
  module->functions = nullptr;
  module->load = ++g_modules.loads;
  module->stub_bytes = 0;
  find_ranges(info, *module);
  evict_overlapping(*module, moved);
  announce_change();
  copy.module = module;
  publish(copy.owner, &owner);
  // With no offset the hooks go straight to the slow path, which Valgrind is told to overlook.
  publish(copy.thread_offset, g_under_valgrind ? 0 : g_thread_key.offset);
  if (g_modules.patch_new) patch_module(*module, Patch::kOn);
}

}  // namespace

constinit Modules g_modules = {};

void find_module_path(const dl_phdr_info& info, Path& path) {
  if (!is_executable(info)) {
    set_absolute(path, info.dlpi_name);
    return;
  }
  // With no interpreter the program is static, or was started as `ld.so PROGRAM`, which /proc would name.
  if (auxiliary_value(AT_BASE) != 0)
    path.adopt(sys(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path.data(), PATH_MAX));
  if (path.empty()) set_absolute(path, reinterpret_cast<const char*>(auxiliary_value(AT_EXECFN)));
}

void find_build_id(const dl_phdr_info& info, Text<256>& hex) {
  for_each_note(info, [&](uint32_t type, std::string_view name, std::string_view bytes) {
    if (type != NT_GNU_BUILD_ID || !same(name, "GNU")) return;
    for (const char byte : bytes) hex << Hex{static_cast<unsigned char>(byte), 2};
  });
}

bool Module::excludes(uintptr_t address) const {
  size_t low = 0;
  for (size_t high = excluded_count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (excluded[middle].end <= address - bias)
      low = middle + 1;
    else
      high = middle;
  }
  return low < excluded_count && excluded[low].holds(address - bias);
}

void register_modules(const Copy& caller, const Services& owner) {
  // All at once: through an inline function, one library's constructor may run another's code.
  for_each_loaded_module(caller, [&](const dl_phdr_info& info) {
    if (Copy* copy = copy_in(info, caller); copy != nullptr && copy->module == nullptr)
      register_module(info, *copy, owner);
  });
}

void unregister_module(Copy& copy) {
  const Locked locked;
  if (copy.module != nullptr) copy.module->copy = nullptr;
}

Module* module_at(uintptr_t address) {
  for (uint32_t number = 0, count = observe(g_modules.count); number < count; ++number)
    if (Module* module = g_modules.all[number]; module != nullptr && module->extent.holds(address))
      return module;
  return nullptr;
}

bool any_module_is_loaded() {
  const Locked locked;
  for (uint32_t number = 0; number < g_modules.count; ++number)
    if (g_modules.all[number] != nullptr && g_modules.all[number]->copy != nullptr) return true;
  return false;
}

bool any_module_has_sleds() {
  const Locked locked;
  for (uint32_t number = 0; number < g_modules.count; ++number)
    if (g_modules.all[number] != nullptr && g_modules.all[number]->has_sleds()) return true;
  return false;
}

}  // namespace xraykit::runtime
