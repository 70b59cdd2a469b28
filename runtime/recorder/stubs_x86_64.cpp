// Each hook is reached by a branch of five bytes, whose target is all that a promotion changes:
//
//            clang's sleds, once patched       GCC                     with a cheap stub     with a bare one
//   entry    test $id, %eax; call hook         call __fentry__         jmp stub              jmp stub
//   exit     test $id, %eax; jmp hook          call __return__; ret    jmp exit_stub         ret
//
// Any mixture is right, only slower: the hooks can pop a stub's frame and the other way round, and an exit
// without a frame is passed over. So an exit that cannot be found or changed is simply left as it is.
#if defined(__x86_64__)

#include "runtime/recorder/stubs.h"

#include <algorithm>

#include "runtime/core/patcher.h"
#include "runtime/core/threads.h"
#include "runtime/recorder/stub_code_x86_64.h"

namespace xraykit::runtime {
namespace {

constexpr uintptr_t kBranchSize = 5;
constexpr uint8_t kCallOpcode = 0xe8, kJumpOpcode = 0xe9, kReturnOpcode = 0xc3;
constexpr uint8_t kTestOpcode = 0xa9;  // Takes the next four bytes as its operand, and so skips them.

template <typename Code>
uintptr_t address_of(Code* code) {
  return reinterpret_cast<uintptr_t>(code);
}

uint8_t& byte_at(uintptr_t address) { return *reinterpret_cast<uint8_t*>(address); }

// Zero if there is no call or jump.
uintptr_t target_of(uintptr_t branch) {
  if (byte_at(branch) != kCallOpcode && byte_at(branch) != kJumpOpcode) return 0;
  int32_t distance;
  __builtin_memcpy(&distance, &byte_at(branch + 1), sizeof distance);
  return branch + kBranchSize + static_cast<uintptr_t>(distance);
}

// Other threads may be running these bytes. They see one store whole if it lies within a cache line.
bool turn_into_jump(uintptr_t branch, uintptr_t target) {
  constexpr uintptr_t kCacheLine = 64;
  using Word [[gnu::aligned(1), gnu::may_alias]] = volatile uint64_t;
  const uintptr_t line_end = branch / kCacheLine * kCacheLine + kCacheLine;
  const bool straddles = branch + kBranchSize > line_end;
  if (straddles && thread_count() > 1) return false;
  const uintptr_t window = straddles ? branch - 1 : std::min(branch, line_end - sizeof(Word));
  const unsigned shift = 8 * static_cast<unsigned>(branch - window);
  const uint64_t jump = kJumpOpcode | uint64_t{static_cast<uint32_t>(target - branch - kBranchSize)} << 8;
  Word& word = *reinterpret_cast<Word*>(window);
  word = (word & ~(uint64_t{0xff'ffff'ffff} << shift)) | jump << shift;
  return true;
}

// A module's first two stubs are the exits that all its cheap functions share, for sleds and for GCC.
struct Exits {
  uintptr_t of_sleds, of_gcc;
};

Exits shared_exits(Module& module) {
  const Trampolines& hooks = *module.copy->trampolines;
  if (module.stub_bytes == 0) {
    StubWriter writer(module);
    module.exit_stubs[0] = writer.write({.kind = StubKind::kCheapExit, .hook = hooks.exit});
    module.exit_stubs[1] = writer.write({.kind = StubKind::kCheapExit, .hook = hooks.stub_return});
  }
  return {module.exit_stubs[0], module.exit_stubs[1]};
}

bool is_in_stubs(const Trampolines& hooks, uintptr_t address) {
  return Range{address_of(hooks.stubs), address_of(hooks.stubs_end)}.holds(address);
}

// A function compiled by GCC ends before the next one's entry hook. No other five bytes are a branch to it.
uintptr_t next_entry_hook(Module& module, uintptr_t address) {
  constexpr uintptr_t kLongestFunction = 256 << 10;
  const Trampolines& hooks = *module.copy->trampolines;
  const uintptr_t end = std::min(module.code.end, address + kLongestFunction),
                  exit = shared_exits(module).of_gcc;
  for (; address + kBranchSize < end; ++address)
    if (const uintptr_t target = target_of(address);
        target == address_of(hooks.fentry) || (is_in_stubs(hooks, target) && target != exit))
      break;
  return address;
}

// Calls `visit` with each of the function's branches to an exit hook or an exit stub.
template <typename Visit>
void for_each_exit(Module& module, Range code, Visit visit) {
  const Trampolines& hooks = *module.copy->trampolines;
  const Exits exits = shared_exits(module);
  for (uintptr_t branch = code.begin; branch + kBranchSize <= code.end; ++branch) {
    const uintptr_t target = target_of(branch);
    for (const uintptr_t exit : {address_of(hooks.exit), address_of(hooks.tail_exit),
                                 address_of(hooks.freturn), exits.of_sleds, exits.of_gcc})
      if (target == exit && target != 0) visit(branch, target);
  }
}

}  // namespace

bool install_cheap_stub(Module& module, uint64_t key, uint32_t index, bool notes_calls) {
  const uintptr_t entry = key - kBranchSize;
  if (module.copy == nullptr || !module.code.holds(entry)) return false;
  const Trampolines& hooks = *module.copy->trampolines;
  const bool is_sled = target_of(entry) == address_of(hooks.entry);
  if (!is_sled && target_of(entry) != address_of(hooks.fentry)) return false;
  const Exits exits = shared_exits(module);
  const uintptr_t stub =
      StubWriter(module).write({notes_calls ? StubKind::kCheapEntry : StubKind::kUnnotedCheapEntry, key,
                                is_sled ? hooks.stub_entry : hooks.stub_fentry, index});
  if (stub == 0) return false;
  const Range code = {key, is_sled ? std::clamp(end_of_last_sled(module, key), key, module.code.end)
                                   : next_entry_hook(module, key)};
  const uintptr_t last = std::min(code.end + sizeof(uint64_t), module.code.end);
  if (program_writes_code(module, entry, last)) return false;
  const WritableCode writable(entry, last, module.code_protection);
  if (!writable || !turn_into_jump(entry, stub)) return false;
  for_each_exit(module, code, [&](uintptr_t branch, uintptr_t target) {
    if (target == address_of(hooks.exit)) turn_into_jump(branch, exits.of_sleds);
    if (target == address_of(hooks.freturn) && byte_at(branch + kBranchSize) == kReturnOpcode)
      turn_into_jump(branch, exits.of_gcc);
  });
  return true;
}

bool install_bare_stub(Module& module, uint64_t key, uintptr_t end, uint32_t index) {
  const uintptr_t entry = key - kBranchSize;
  if (module.copy == nullptr || !module.code.holds(end - 1)) return false;
  const Trampolines& hooks = *module.copy->trampolines;
  const uintptr_t hook = target_of(entry);
  if (hook != address_of(hooks.entry) && hook != address_of(hooks.fentry) && !is_in_stubs(hooks, hook))
    return false;
  shared_exits(module);
  const uintptr_t stub = StubWriter(module).write(
      {StubKind::kBareEntry, key,
       module.has_sleds() && follows_sled(key) ? hooks.stub_entry : hooks.stub_fentry, index});
  const uintptr_t last = std::min(end + sizeof(uint64_t), module.code.end);
  if (program_writes_code(module, entry, last)) return false;
  const WritableCode writable(entry, last, module.code_protection);
  if (stub == 0 || !writable || !turn_into_jump(entry, stub)) return false;
  for_each_exit(module, {key, end}, [&](uintptr_t branch, uintptr_t target) {
    if (target == address_of(hooks.exit) || target == shared_exits(module).of_sleds)
      turn_off_exit_sled(branch + kBranchSize);
    else
      publish(byte_at(branch), target == shared_exits(module).of_gcc ? kReturnOpcode : kTestOpcode);
  });
  return true;
}

StubProbes make_stub_probes(Module& module) {
  static constexpr uint64_t kStill = 0;
  StubWriter writer(module);
  const auto write = [&](StubKind kind, uintptr_t next) {
    return next != 0 ? writer.write({kind, next, nullptr, 0, &kStill}) : 0;
  };
  StubProbes probes = {};
  uintptr_t cheap = writer.write({StubKind::kReturn}), bare = cheap;
  for (size_t length = 0; length < 2; ++length) {
    for (uint32_t call = 0; call < StubProbes::kCalls; ++call) {
      cheap = write(StubKind::kCheapEntry, write(StubKind::kJump, write(StubKind::kCheapExitAndJump, cheap)));
      bare = write(StubKind::kJump, write(StubKind::kBareEntry, bare));
    }
    probes.cheap[length] = reinterpret_cast<void (*)()>(write(StubKind::kLanding, cheap));
    probes.bare[length] = reinterpret_cast<void (*)()>(write(StubKind::kLanding, bare));
  }
  return probes.cheap[1] != nullptr && probes.bare[1] != nullptr ? probes : StubProbes{};
}

}  // namespace xraykit::runtime

#endif
