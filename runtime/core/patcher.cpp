#include "runtime/core/patcher.h"

#include <sys/mman.h>

#include <algorithm>

#include "formats/xray_log.h"

namespace xraykit::runtime {
namespace {

using formats::xray::SledEntry;
using formats::xray::SledKind;
using Unaligned [[gnu::aligned(1), gnu::may_alias]] = uint32_t;

// A sled has 11 bytes. Ours become
//   entry, tail exit:  40 a9 <id> e8 <distance>   test $id, %eax; call hook
//   exit:              40 a9 <id> e9 <distance>   test $id, %eax; jmp hook
// so that only the flags change, which no calling convention keeps. A hook that is jumped to cannot find its
// sled. XRay's handlers need the id even of a call that began before they did, so for them it is
//   exit:              66 90 e8 <distance> c3 <three bytes of the id>   nop; call hook; ret
constexpr size_t kIdOffset = 2, kBranchOffset = 6;
constexpr uint8_t kShortJump = 0xeb, kReturn = 0xc3, kBreakpoint = 0xcc, kCall = 0xe8, kJump = 0xe9;

constexpr uint16_t head(uint8_t first, uint8_t second) { return static_cast<uint16_t>(first | second << 8); }

constexpr uint16_t kCallOn = head(0x40, 0xa9);

// The one store that other threads can notice. Sleds are aligned to two bytes.
void set_head(uint8_t* sled, uint16_t value) { publish(*reinterpret_cast<uint16_t*>(sled), value); }

// Returns where it ends.
uint8_t* write_branch(uint8_t* place, uint8_t opcode, void (*hook)()) {
  uint8_t* const end = place + 5;
  *place = opcode;
  *reinterpret_cast<Unaligned*>(place + 1) =
      static_cast<uint32_t>(reinterpret_cast<uintptr_t>(hook) - reinterpret_cast<uintptr_t>(end));
  return end;
}

void write_body(uint8_t* sled, uint32_t id, uint8_t branch, void (*hook)()) {
  *reinterpret_cast<Unaligned*>(sled + kIdOffset) = id;
  write_branch(sled + kBranchOffset, branch, hook);
}

void patch_call_sled(uint8_t* sled, uint32_t id, void (*hook)(), Patch patch) {
  constexpr uint8_t kOverSled = kSledSize - 2, kOverId = kBranchOffset - 2;
  constexpr uint16_t kOff = head(kShortJump, kOverSled);
  const uint16_t now = head(sled[0], sled[1]);
  if (patch == Patch::kOff) {
    if (now == kCallOn) set_head(sled, kOff);
    if (sled[1] == kOverId) sled[1] = kOverSled;
  } else if (now == kOff || now == head(kBreakpoint, kOverSled)) {
    write_body(sled, id, kCall, hook);
    // A debugger will put the jump back in place of its breakpoint, so then only shorten that jump.
    set_head(sled, now == kOff ? kCallOn : head(kBreakpoint, kOverId));
  }
}

// One under a breakpoint is left alone; the next event shows that its function has returned.
void patch_exit_sled(uint8_t* sled, uint32_t id, const Trampolines* hooks, Patch patch) {
  constexpr uint16_t kOff = head(kReturn, 0x2e), kWithId = head(0x66, 0x90);
  const uint16_t now = head(sled[0], sled[1]);
  if (patch == Patch::kOff && (now == kCallOn || now == kWithId)) set_head(sled, kOff);
  if (patch == Patch::kOff || sled[0] != kReturn) return;
  if (!g_patcher.with_events) {
    write_body(sled, id, kJump, hooks->exit);
    return set_head(sled, kCallOn);
  }
  uint8_t* const after_call = write_branch(sled + 2, kCall, hooks->exit_with_id);
  *reinterpret_cast<Unaligned*>(after_call) = kReturn | id << 8;
  set_head(sled, kWithId);
}

void patch_event_sled(uint8_t* sled, uint8_t length, Patch patch) {
  constexpr uint16_t kOn = head(0x66, 0x90);
  if (sled[0] != kBreakpoint)
    set_head(sled, patch == Patch::kOn && g_patcher.with_events ? kOn : head(kShortJump, length));
}

// clang 14 puts the sled of a conditional tail call before the branch, where it would run with the flags
// live and whether or not the function is left.
bool precedes_conditional_jump(const uint8_t* sled) {
  const uint8_t* next = sled + kSledSize;
  return (next[0] & 0xf0) == 0x70 || (next[0] == 0x0f && (next[1] & 0xf0) == 0x80);
}

void patch_sled(uint8_t* sled, SledKind kind, uint32_t id, const Trampolines& hooks, Patch patch) {
  switch (kind) {
    case SledKind::kEntry:
      return patch_call_sled(sled, id, hooks.entry, patch);
    case SledKind::kEntryWithArgument:
      return patch_call_sled(sled, id, hooks.entry_with_argument, patch);
    case SledKind::kTailExit:
      if (!precedes_conditional_jump(sled)) patch_call_sled(sled, id, hooks.tail_exit, patch);
      return;
    case SledKind::kExit:
      return patch_exit_sled(sled, id, &hooks, patch);
    case SledKind::kCustomEvent:
      return patch_event_sled(sled, 0x0f, patch);
    case SledKind::kTypedEvent:
      return patch_event_sled(sled, 0x14, patch);
  }
}

uintptr_t sled_of(const SledEntry* entry) { return entry->sled_address(reinterpret_cast<uintptr_t>(entry)); }
uintptr_t function_of(const SledEntry* entry) {
  return entry->function_address(reinterpret_cast<uintptr_t>(entry));
}

// Patches the sleds from `entry`, which is function `id`'s first, to `end`.
bool patch_sleds(const Module& module, const SledEntry* entry, const SledEntry* end, uint32_t id,
                 Patch patch) {
  if (entry == end || module.copy->trampolines->entry == nullptr) return true;
  const uintptr_t first_page = module.code.begin / page_size() * page_size();
  const uintptr_t length = module.code.end - first_page;
  if (sys(SYS_mprotect, first_page, length, module.code_protection | PROT_WRITE) != 0) {
    g_patcher.failed = true;
    return false;
  }
  // Copying every page in one call beats a fault for each.
  constexpr uintptr_t kDenseBytesPerSled = 1024;
  if (patch == Patch::kOn && length / kDenseBytesPerSled < static_cast<uintptr_t>(end - entry))
    sys(SYS_madvise, first_page, length, kPopulateWrite);

  id |= std::min(module.number, kLastSledObject) << formats::xray::kObjectShift;
  for (; entry != end; ++id) {
    const uintptr_t function = function_of(entry);
    const Patch wanted = module.excluded_count != 0 && module.excludes(function) ? Patch::kOff : patch;
    for (; entry != end && function_of(entry) == function; ++entry) {
      if (module.code.holds(sled_of(entry)))
        patch_sled(reinterpret_cast<uint8_t*>(sled_of(entry)), entry->kind, id, *module.copy->trampolines,
                   wanted);
      // Some linkers keep the entries of code that they dropped. Those lie in no segment of code.
      else if (module.all_code.holds(sled_of(entry)) && sled_of(entry) - module.bias > kSledSize &&
               function != module.bias)
        g_patcher.failed = true;
    }
  }
  sys(SYS_mprotect, first_page, length, module.code_protection);
  return true;
}

bool has_function(Module& module, uint32_t id) { return id >= 1 && id <= function_count(module); }

}  // namespace

Patcher g_patcher;

bool patch_module(Module& module, Patch patch) {
  const Locked locked;
  return !module.has_sleds() || patch_sleds(module, module.copy->sleds, module.copy->sleds_end, 1, patch);
}

bool patch_function(Module& module, uint32_t id, Patch patch) {
  const Locked locked;
  return has_function(module, id) &&
         patch_sleds(module, module.functions[id - 1], module.functions[id], id, patch);
}

bool patch_all(Patch patch) {
  const Locked locked;
  g_modules.patch_new = patch == Patch::kOn;
  bool patched = true;
  for (uint32_t number = 0; number < g_modules.count; ++number)
    if (g_modules.all[number] != nullptr) patched &= patch_module(*g_modules.all[number], patch);
  return patched;
}

uint32_t function_count(Module& module) {
  const Locked locked;
  if (!module.has_sleds()) return 0;
  if (module.functions == nullptr) {
    const SledEntry *begin = module.copy->sleds, *end = module.copy->sleds_end;
    module.functions = allocate<const SledEntry*>(static_cast<size_t>(end - begin) + 1);
    module.function_count = 0;
    if (module.functions == nullptr) return 0;
    for (const SledEntry* entry = begin; entry != end; ++entry)
      if (entry == begin || function_of(entry) != function_of(entry - 1))
        module.functions[module.function_count++] = entry;
    module.functions[module.function_count] = end;
  }
  return module.function_count;
}

uintptr_t function_address(Module& module, uint32_t id) {
  const Locked locked;
  return has_function(module, id) ? function_of(module.functions[id - 1]) : 0;
}

uintptr_t end_of_last_sled(Module& module, uintptr_t key) {
  const uint32_t id = id_in_sled(key) & ((1U << formats::xray::kObjectShift) - 1);
  return has_function(module, id) ? sled_of(module.functions[id] - 1) + kSledSize : 0;
}

void turn_off_exit_sled(uintptr_t end) {
  patch_exit_sled(reinterpret_cast<uint8_t*>(end - kSledSize), 0, nullptr, Patch::kOff);
}

bool follows_sled(uintptr_t return_address) {
  const auto* sled = reinterpret_cast<const uint8_t*>(return_address - kSledSize);
  if (!is_readable(return_address - kSledSize) || !is_readable(return_address - 1)) return false;
  return (sled[kBranchOffset] == kCall || sled[kBranchOffset] == kJump) &&
         (sled[0] == kShortJump || sled[0] == kBreakpoint || head(sled[0], sled[1]) == kCallOn);
}

uint32_t id_in_exit_sled(uintptr_t return_address) {
  const Module* module = module_at(return_address);
  return *reinterpret_cast<const Unaligned*>(return_address) >> 8 |
         std::min(module != nullptr ? module->number : 0, kLastSledObject) << formats::xray::kObjectShift;
}

uint32_t id_in_sled(uintptr_t return_address) {
  return *reinterpret_cast<const Unaligned*>(return_address - kSledSize + kIdOffset);
}

}  // namespace xraykit::runtime
