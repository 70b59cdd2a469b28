// What `-u xraykit_link_module` pulls into every instrumented executable and shared library: its copy of the
// runtime, and the constructor that joins that copy to the process's.
#include <dlfcn.h>
#include <sys/auxv.h>

#include "runtime/core/options.h"
#include "runtime/core/process.h"
#include "runtime/link/hooks.h"
#include "runtime/link/imports.h"
#include "runtime/link/services.h"

using xraykit::formats::xray::SledEntry;

extern "C" {
[[gnu::weak, gnu::visibility("hidden")]] extern const SledEntry __start_xray_instr_map[],
    __stop_xray_instr_map[];
[[gnu::weak, gnu::visibility("hidden")]] extern const char xraykit_analyzer_path[];
[[gnu::weak, gnu::visibility("hidden")]] const char* __xray_default_options();
int __cxa_atexit(void (*function)(void*), void* argument, void* module);

xraykit::runtime::Copy xraykit_copy = {
    .self = &xraykit_copy,
    .services = &xraykit::runtime::kServices,
    .sleds = __start_xray_instr_map,
    .sleds_end = __stop_xray_instr_map,
    .trampolines = &xraykit::runtime::kTrampolines,
    .analyzer_path = xraykit_analyzer_path,
    .default_xray_options = __xray_default_options,
};
}

// A static program has nothing to unload, and should not link the loader for us.
#pragma weak dlsym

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

struct Election {
  const Services* running;
  const Copy* candidate;   // The executable's copy if it has one, else ours.
  const char* unloadable;  // The candidate's path, if dlclose could take it away.
};

Election find_owner() {
  Election election = {};
  bool past_loader = false;  // What the program was linked against comes before it.
  for_each_loaded_module([&](const dl_phdr_info& module) {
    past_loader |= module.dlpi_addr == getauxval(AT_BASE);
    const Copy* copy = copy_in(module);
    if (copy == nullptr) return;
    if (const Services* owner = observe(copy->owner)) election.running = owner;
    const bool is_executable = module.dlpi_name[0] == '\0';
    if (election.candidate != nullptr || !(is_executable || copy == &xraykit_copy)) return;
    election.candidate = copy;
    if (past_loader && !is_executable) election.unloadable = module.dlpi_name;
  });
  return election;
}

// Naming dlopen, even weakly, would draw a warning from every static link.
void pin(const char* library) {
  void* const open = &dlsym != nullptr ? dlsym(RTLD_DEFAULT, "dlopen") : nullptr;
  if (open != nullptr)
    reinterpret_cast<decltype(&dlopen)>(open)(library, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

const Services* join(const Election& election) {
  if (election.running == nullptr && election.unloadable != nullptr) pin(election.unloadable);
  (election.running != nullptr ? election.running : election.candidate->services)->start(xraykit_copy);
  return xraykit_copy.owner;
}

void finish_module() {
  const Services* owner = xraykit_copy.owner;
  if (owner == nullptr) return;
  owner->unregister(xraykit_copy);
  // The owner is only ever finished by exit, which runs this handler after every other module's destructors.
  if (owner == &kServices)
    __cxa_atexit([](void*) { note_ending(formats::recording::Ending::kExit); }, nullptr, nullptr);
}

}  // namespace

const Services* join_runtime() {
  const Services* owner = observe(xraykit_copy.owner);
  return owner != nullptr ? owner : join(find_owner());
}

void start_module() {
  static bool started;
  if (started) return;
  started = true;
  const int saved_errno = errno;
  if (xraykit_copy.owner == nullptr) {
    const Election election = find_owner();
    if (election.running != nullptr || environment_asks_for_tracing() ||
        xraykit_copy.default_xray_options != nullptr)
      join(election);
  }
  if (xraykit_copy.owner != nullptr) watch_imports();
  errno = saved_errno;
}

// Priority 0 runs before the program's own constructors, and after its destructors.
[[gnu::used, gnu::section(".init_array.00000")]] void (*g_constructor)() = start_module;
[[gnu::used, gnu::section(".fini_array.00000")]] void (*g_destructor)() = finish_module;

}  // namespace xraykit::runtime

// xraykit.h refers to its functions weakly, which alone would not link them.
extern "C" void xraykit_runtime_pause();
extern "C" {
void (*xraykit_link_module)() = xraykit_runtime_pause;
}
