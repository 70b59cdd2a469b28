#include "runtime/xray/function_ids.h"

#include "runtime/core/spans.h"

namespace xraykit::runtime {
namespace {

Table<uint32_t> g_extra_ids;
ExtraId *g_first, *g_last;
uint32_t g_highest_id;

uint32_t extra_id(const Module* module, uint64_t address) {
  const Locked locked;
  const uint64_t key = module != nullptr ? formats::recording::Site::pack(module->number, address) : address;
  if (const uint32_t* known = g_extra_ids.find(key)) return *known;
  ExtraId* extra = g_highest_id + 1 < 1U << formats::xray::kObjectShift ? allocate<ExtraId>() : nullptr;
  if (extra == nullptr || !g_extra_ids.put(key, g_highest_id + 1)) return 0;
  *extra = {++g_highest_id, module, address, nullptr};
  (g_last != nullptr ? g_last->next : g_first) = extra;
  g_last = extra;
  return extra->id;
}

}  // namespace

void start_function_ids() {
  if (Module* executable = g_modules.all[0]) g_highest_id = function_count(*executable);
}

const ExtraId* first_extra_id() { return g_first; }

uint32_t id_of_key(uint64_t key) {
  if (SpanName::is_key(key)) return extra_id(nullptr, key);
  const Module* module = module_at(key);
  return module != nullptr && !module->excludes(key) ? id_of_site(*module, key - module->bias) : 0;
}

uint32_t id_of_site(const Module& module, uint64_t address) {
#if defined(__x86_64__)
  const uintptr_t key = module.bias + address;
  if (module.extent.holds(key) && follows_sled(key) && id_in_sled(key) < kLoggableIds &&
      id_in_sled(key) >> formats::xray::kObjectShift == module.number)
    return id_in_sled(key);
  --address;  // A hook's return address may lie just past its function.
#endif
  return extra_id(&module, address);
}

}  // namespace xraykit::runtime
