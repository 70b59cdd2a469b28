// What `-u xraykit_link_module` pulls into every instrumented executable and shared library: its copy of the
// runtime, and the constructor that joins that copy to the process's.
#include "runtime/core/options.h"
#include "runtime/link/hooks.h"
#include "runtime/link/imports.h"
#include "runtime/link/resident_copy.h"
#include "runtime/link/services.h"

using xraykit::formats::xray::SledEntry;

extern "C" {
[[gnu::weak, gnu::visibility("hidden")]] extern const SledEntry __start_xray_instr_map[],
    __stop_xray_instr_map[];
[[gnu::weak, gnu::visibility("hidden")]] extern const char xraykit_analyzer_path[];
[[gnu::weak, gnu::visibility("hidden")]] const char* __xray_default_options();

static void visit_modules(xraykit::runtime::ModuleVisitor visit, void* data) {
  xraykit::runtime::g_libc.visit_modules(visit, data);
  xraykit::runtime::compiler_barrier();  // As a tail call, it would seem to come from the owner.
}

xraykit::runtime::Copy xraykit_copy = {
    .self = &xraykit_copy,
    .services = &xraykit::runtime::kServices,
    .sleds = __start_xray_instr_map,
    .sleds_end = __stop_xray_instr_map,
    .trampolines = &xraykit::runtime::kTrampolines,
    .analyzer_path = xraykit_analyzer_path,
    .default_xray_options = __xray_default_options,
    .visit_modules = visit_modules,
    .startup = &xraykit::runtime::g_startup,
};
}

#define XRAYKIT_QUOTE(text) #text
#define XRAYKIT_NOTE(version) \
  ".pushsection .note.xraykit, \"a\", %note\n"                     \
  ".balign 4\n"                                                    \
  ".long 8, 4, " XRAYKIT_QUOTE(version) "\n"                       \
  ".asciz \"xraykit\"\n"                                           \
  ".long xraykit_copy - .\n"                                       \
  ".popsection\n"
asm(XRAYKIT_NOTE(XRAYKIT_COPY_VERSION));

namespace xraykit::runtime {
namespace {

// The process-wide word holds the address of the owner's services, under a byte with its version.
constexpr unsigned kVersionShift = 56;
constexpr uintptr_t kVersionTag = uintptr_t{XRAYKIT_COPY_VERSION} << kVersionShift;

const Services* running_owner() {
  const uintptr_t address = observe(process_wide_word()) ^ kVersionTag;
  return address >> kVersionShift == 0 ? reinterpret_cast<const Services*>(address) : nullptr;
}

struct Candidate {
  const Services* services;
  bool is_resident;
};

// The executable's copy if it has one. Else this one, or a resident copy of it if dlclose could take it away.
Candidate choose_owner() {
  const Copy* permanent = nullptr;
  dl_phdr_info own = {};
  bool is_permanent = false;  // What the program was linked against lies between it and the loader.
  for_each_loaded_module(xraykit_copy, [&](const dl_phdr_info& module) {
    is_permanent = is_executable(module) || (is_permanent && module.dlpi_addr != auxiliary_value(AT_BASE));
    const Copy* copy = copy_in(module, xraykit_copy);
    if (copy == &xraykit_copy)
      own = {module.dlpi_addr, module.dlpi_name, module.dlpi_phdr, module.dlpi_phnum};
    if (permanent == nullptr && is_permanent) permanent = copy;
  });
  if (permanent != nullptr) return {permanent->services, false};
  return {own.dlpi_phdr != nullptr ? make_resident_copy(own) : nullptr, true};
}

void finish_module() {
  if (const Services* owner = xraykit_copy.owner) owner->unregister(xraykit_copy);
}

}  // namespace

const Services* join_runtime() {
  if (observe(xraykit_copy.owner) != nullptr || g_startup.auxiliary == nullptr || !find_libc())
    return xraykit_copy.owner;
  Candidate owner = {running_owner()};
  if (owner.services == nullptr) owner = choose_owner();
  if (owner.services == nullptr) return nullptr;
  uintptr_t vacant = 0;
  if (!__atomic_compare_exchange_n(&process_wide_word(), &vacant,
                                   reinterpret_cast<uintptr_t>(owner.services) | kVersionTag, false,
                                   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE) &&
      running_owner() != nullptr)
    owner.services = running_owner();
  owner.services->start(xraykit_copy, owner.is_resident);
  return xraykit_copy.owner;
}

void start_module(int count, char** arguments, char** variables) {
  static bool started;
  if (started) return;
  started = true;
  if (g_startup.auxiliary == nullptr) g_startup = Startup::of(count, arguments, variables);
  if (running_owner() != nullptr || environment_asks_for_tracing() ||
      xraykit_copy.default_xray_options != nullptr)
    join_runtime();
  if (xraykit_copy.owner != nullptr && find_libc()) watch_own_imports();
}

// Priority 0 runs before the program's own constructors, and after its destructors.
[[gnu::used, gnu::section(".init_array.00000")]] void (*g_constructor)(int, char**, char**) = start_module;
[[gnu::used, gnu::section(".fini_array.00000")]] void (*g_destructor)() = finish_module;

}  // namespace xraykit::runtime

// xraykit.h refers to its functions weakly, which alone would not link them.
extern "C" void xraykit_runtime_pause();
extern "C" {
void (*xraykit_link_module)() = xraykit_runtime_pause;
}
