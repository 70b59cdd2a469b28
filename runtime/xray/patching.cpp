// The part of XRay's interface that patches functions and tells their ids.
#include "formats/xray_log.h"
#include "runtime/core/patcher.h"
#include "runtime/xray/interface.h"
#include "runtime/xray/modes.h"

namespace xraykit::runtime {
namespace {

using formats::xray::kObjectShift;

Module* find_object(int32_t object) {
  Module* module = static_cast<uint32_t>(object) < observe(g_modules.count) ? g_modules.all[object] : nullptr;
  return module != nullptr && module->copy != nullptr ? module : nullptr;
}

PatchStatus status_of(bool patched) { return patched ? PatchStatus::kSuccess : PatchStatus::kFailed; }

PatchStatus change_all(Patch patch) {
  take_over();
  return status_of(patch_all(patch));
}

PatchStatus change_object(int32_t object, Patch patch) {
  take_over();
  Module* module = find_object(object);
  return status_of(module != nullptr && patch_module(*module, patch));
}

PatchStatus change_function(int32_t id, int32_t object, Patch patch) {
  take_over();
  Module* module = find_object(object);
  return status_of(module != nullptr && patch_function(*module, static_cast<uint32_t>(id), patch));
}

}  // namespace

namespace interface {

void init() {}  // Getting here has started the runtime.

PatchStatus patch() { return change_all(Patch::kOn); }
PatchStatus unpatch() { return change_all(Patch::kOff); }
PatchStatus patch_object(int32_t object) { return change_object(object, Patch::kOn); }
PatchStatus unpatch_object(int32_t object) { return change_object(object, Patch::kOff); }
PatchStatus patch_function_in_object(int32_t id, int32_t object) {
  return change_function(id, object, Patch::kOn);
}
PatchStatus unpatch_function_in_object(int32_t id, int32_t object) {
  return change_function(id, object, Patch::kOff);
}
PatchStatus patch_function(int32_t id) {
  return patch_function_in_object(unpack_function_id(id), unpack_object_id(id));
}
PatchStatus unpatch_function(int32_t id) {
  return unpatch_function_in_object(unpack_function_id(id), unpack_object_id(id));
}

uintptr_t function_address_in_object(int32_t id, int32_t object) {
  Module* module = find_object(object);
  return module != nullptr ? runtime::function_address(*module, static_cast<uint32_t>(id)) : 0;
}

uintptr_t function_address(int32_t id) {
  return function_address_in_object(unpack_function_id(id), unpack_object_id(id));
}

size_t max_function_id_in_object(int32_t object) {
  Module* module = find_object(object);
  return module != nullptr ? function_count(*module) : 0;
}

size_t max_function_id() { return max_function_id_in_object(0); }
size_t num_objects() { return observe(g_modules.count); }

int32_t unpack_function_id(int32_t id) { return id & ((1 << kObjectShift) - 1); }
int32_t unpack_object_id(int32_t id) {
  return static_cast<int32_t>(static_cast<uint32_t>(id) >> kObjectShift);
}
int32_t pack_id(int32_t id, int32_t object) { return object << kObjectShift | unpack_function_id(id); }

}  // namespace interface
}  // namespace xraykit::runtime
