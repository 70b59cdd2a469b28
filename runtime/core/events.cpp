#include "runtime/core/events.h"

#include <sys/prctl.h>
#include <unistd.h>

#include "runtime/core/call_stack.h"
#include "runtime/core/entry_loops.h"
#include "runtime/core/gate.h"
#include "runtime/core/modules.h"
#include "runtime/core/next_program.h"
#include "runtime/core/sandboxing.h"

namespace xraykit::runtime {

using formats::recording::Ending;

namespace {

uintptr_t environment_for_exec(Import import, const uint64_t* arguments) {
  if (import == Import::kExecWithEnvironment) return arguments[2];
  // execle has it after the null that ends its list. Only the arguments in registers can be seen.
  for (size_t end = 1; import == Import::kExecWithList && end < 5; ++end)
    if (arguments[end] == 0) return arguments[end + 1];
  return reinterpret_cast<uintptr_t>(__environ);
}

}  // namespace

void on_hook(Hook hook, uintptr_t slot, uint64_t key, uint64_t value) {
  // A GNU nested function calls the hook between `push %r10` and `pop %r10`. With its key moved past those,
  // the hooks' fast path never finds it.
  if (const auto* next = reinterpret_cast<const uint8_t*>(key);
      hook == Hook::kFentry && next[0] == 0x41 && next[1] == 0x5a) {
    slot += sizeof(uintptr_t);
    key += 2;
  }
  // A compiler's hooks cannot be unpatched, only ignored.
  if (!g_modules.patch_new && !is_sled(hook)) return;
  const Gate gate(slot);
  Thread* thread = gate.thread();
  if (thread == nullptr) {
    if (Sink* sink = g_process.sink; sink != nullptr && is_entry(hook) && !g_process.paused)
      sink->leave_out(nullptr, key);
    return;
  }
  if (hook == Hook::kSample) {
    if (thread->top->slot == slot) thread->sink->sample(*thread);
    return;
  }
  const Call call = {hook, return_address_at(slot), slot, key, value};
  if (is_entry(hook)) {
    if (thread->paused) return;
    if (hook != Hook::kPortableEntry && is_plainly_nested(*thread, slot))
      enter_call(*thread, call);
    else if (!is_turn_of_a_loop(*thread, call))
      enter_after_realigning(*thread, call);
  } else if (hook != Hook::kPortableExit && thread->top->slot == slot &&
             !thread->top->has(Frame::kNamedSpan | Frame::kWatched)) {
    pop_frame(*thread, hook);
  } else {
    leave_after_realigning(*thread, call);
  }
}

void on_event(bool typed, uintptr_t slot, uint64_t type, const char* data, size_t size) {
  const Gate gate(slot);
  if (Thread* thread = gate.thread(); thread != nullptr && !thread->paused)
    thread->sink->event(*thread, {typed, type, {data, size}});
}

void on_import(Import import, WaitKind wait, uintptr_t slot, const uint64_t* arguments) {
  constexpr size_t kLongestThreadName = 15;
  const auto* name = reinterpret_cast<const char*>(arguments[1]);
  switch (import) {
    case Import::kSetThreadName:
      if (std::string_view(name).size() <= kLongestThreadName) name_thread(arguments[0], name);
      break;
    case Import::kPrctl:
      if (static_cast<int>(arguments[0]) == PR_SET_NAME && is_readable(arguments[1]))
        name_thread(g_libc.self(), name);
      before_prctl(arguments, slot);
      break;
    case Import::kSyscall:
      if (static_cast<int>(arguments[0]) == SYS_prctl) before_prctl(arguments + 1, slot);
      if (static_cast<int>(arguments[0]) == SYS_seccomp) before_seccomp(arguments + 1, slot);
      break;
    case Import::kExit:
      note_ending(Ending::kExit);
      break;
    case Import::kExec:
    case Import::kExecWithEnvironment:
    case Import::kExecWithList:
      check_next_program(arguments[0], environment_for_exec(import, arguments), slot);
      note_ending(Ending::kExec);
      break;
    case Import::kSpawn:
      check_next_program(arguments[1], arguments[5], slot);
      break;
    case Import::kExecOfDescriptor:
      note_ending(Ending::kExec);
      break;
    case Import::kUnwind:
    case Import::kThrow:
      if (const Gate gate(slot); gate.thread() != nullptr) expect_unwind(*gate.thread());
      break;
    case Import::kBeginCatch:
      if (const Gate gate(slot); gate.thread() != nullptr) {
        gate.thread()->doubted_entries = 0;
        unwind_below(*gate.thread(), slot);
      }
      break;
    case Import::kKill:
      break;
    case Import::kAbort:
    case Import::kFailedCheck:
    case Import::kRaise:
      // The last chance to note the time and the thread's name.
      if (const Gate gate(slot); gate.thread() != nullptr) {
        gate.thread()->sink->may_block(*gate.thread(), WaitKind::kNone);
        refresh_own_name(*gate.thread());
      }
      break;
    case Import::kRestrict:
      // A forked child makes its recording at its first event, which may be too late afterwards.
      if (g_modules.patch_new) const Gate opens_recording(slot);
      break;
    case Import::kBlocking:
    case Import::kLockMutex:
    case Import::kLockShared:
    case Import::kJoinHandle:
    case Import::kJoinObject:
      // Passing the gate would make a log even for a program that has no calls to put in it.
      if (g_process.sink == nullptr || !g_process.sink->wants_waits()) break;
      if (const Gate gate(slot); gate.thread() != nullptr) {
        // The wait is not that of the frames which a longjmp has just left.
        if (gate.thread()->doubted_entries != 0) unwind_below(*gate.thread(), slot);
        gate.thread()->sink->may_block(*gate.thread(), wait);
      }
      break;
  }
}

}  // namespace xraykit::runtime
