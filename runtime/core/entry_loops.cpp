#include "runtime/core/entry_loops.h"

#include <algorithm>

#include "runtime/core/patcher.h"

namespace xraykit::runtime {
namespace {

// Zero if these bytes are no jump.
uintptr_t target_of_jump(const uint8_t* code) {
  const auto address = reinterpret_cast<uintptr_t>(code);
  if (code[0] == 0xeb || (code[0] & 0xf0) == 0x70)
    return address + 2 + static_cast<uintptr_t>(static_cast<int8_t>(code[1]));
  const size_t opcode_size = code[0] == 0xe9 ? 1 : code[0] == 0x0f && (code[1] & 0xf0) == 0x80 ? 2 : 0;
  if (opcode_size == 0) return 0;
  int32_t distance;
  __builtin_memcpy(&distance, code + opcode_size, sizeof distance);
  return address + opcode_size + sizeof distance + static_cast<uintptr_t>(distance);
}

// Such a loop cannot hold the function's prologue. A jump that follows a sled is a tail call.
bool jumps_back_to_sled(uint64_t key) {
  constexpr uintptr_t kLongestLoop = 64 << 10, kLongestJump = 6;
  const Module* module = module_at(key);
  const auto* code = reinterpret_cast<const uint8_t*>(key);
  const auto is_push = [](uint8_t opcode) { return (opcode & 0xf8) == 0x50; };
  if (module == nullptr || is_push(code[code[0] == 0x41 ? 1 : 0]) ||
      (code[0] == 0x48 && (code[1] & 0xfd) == 0x81 && code[2] == 0xec))  // sub $N, %rsp
    return false;
  const uintptr_t end = std::min(module->code.end - kLongestJump, key + kLongestLoop);
  for (uintptr_t at = key; at <= end; ++at)
    if (target_of_jump(reinterpret_cast<const uint8_t*>(at)) == key - kSledSize &&
        (at == key || !follows_sled(at)))
      return true;
  return false;
}

}  // namespace

bool is_turn_of_a_loop(Thread& thread, const Call& call) {
  const Frame& top = *thread.top;
  if (!is_sled(call.hook) || top.slot != call.slot || top.return_address != call.return_address) return false;
  const uint64_t open = thread.sink->key_of(thread, top);
  if (open != 0 ? open != call.key : top.tag != static_cast<uint32_t>(call.key)) return false;
  // A call that a longjmp left, and that is then made again, looks the same so far.
  if (thread.last_reentered != call.key) {
    thread.last_reentered = call.key;
    thread.reenters_by_loop = jumps_back_to_sled(call.key);
  }
  return thread.reenters_by_loop;
}

}  // namespace xraykit::runtime
