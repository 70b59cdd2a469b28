#include "runtime/failure/endings.h"

#include <sys/wait.h>

#include <utility>

#include "runtime/core/threads.h"
#include "runtime/failure/incident.h"
#include "runtime/recorder/store.h"

namespace xraykit::runtime {
namespace {

// Some programs catch or send signals by the thousand, as part of their work.
constexpr uint32_t kMostRoutineSignals = 32;

struct RoutineSignals {
  // Each test case, and each forked child, starts afresh.
  bool take_one() {
    const uint64_t now = uint64_t{g_process.generation} << 32 | g_process.test_case_count;
    if (std::exchange(period, now) != now) count = 0;
    return count < kMostRoutineSignals && ++count != 0;
  }

  uint64_t period;
  uint32_t count;
};
RoutineSignals g_caught, g_sent;

bool has_room_for_routine_signal() {
  return !g_store.is_open() || g_store.has_room(Block::Kind::kIncident, g_store.limit() / 64);
}

struct Delivery {
  const siginfo_t& info;
  const ucontext_t& context;
  bool is_fatal;
};

uintptr_t stack_pointer_in(const ucontext_t& context) {
#if defined(__x86_64__)
  return static_cast<uintptr_t>(context.uc_mcontext.gregs[REG_RSP]);
#else
  return context.uc_mcontext.sp;
#endif
}

bool is_fault(const siginfo_t& info) {
  const int signal = info.si_signo;
  return info.si_code > 0 && (signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE);
}

bool is_stack_overflow(uintptr_t address, uintptr_t stack_pointer) {
  constexpr uintptr_t kFurthestProbe = 64 << 10, kLargestFrame = 64 << 20;
  if (!Range{stack_pointer - kFurthestProbe, stack_pointer + kLargestFrame}.holds(address)) return false;
  return address < stack_pointer || !is_writable(stack_pointer);
}

const char* g_failed_condition;

// One thread at a time calls it, on the work stack.
std::string_view abort_message() {
  static Text<512> of_check;
  if (const char* condition = std::exchange(g_failed_condition, nullptr))
    return of_check.clear() << "The C++ library's assertion '" << condition << "' failed.";
  const unsigned* size = g_libc.abort_message != nullptr ? *g_libc.abort_message : nullptr;
  const bool is_there = size != nullptr && is_readable(reinterpret_cast<uintptr_t>(size));
  return is_there ? reinterpret_cast<const char*>(size + 1) : "";
}

void record_delivery(const Delivery& delivery) {
  const auto& [info, context, is_fatal] = delivery;
  if (!can_record_incident(stack_pointer_in(context))) return;
  const auto signal = static_cast<uint32_t>(info.si_signo);
  if (is_fatal) g_store.header().end_status = formats::recording::kHasEnded | signal;
  Incident record(is_fatal ? incident::kFatalSignal : incident::kCaughtSignal, signal);
  if (is_fault(info)) {
    const auto address = reinterpret_cast<uintptr_t>(info.si_addr);
    record.add(incident::kCode, static_cast<uint64_t>(info.si_code));
    record.add(incident::kAddress, address);
    if (signal == SIGSEGV && is_stack_overflow(address, stack_pointer_in(context)))
      record.add(incident::kOverflow);
  } else if (info.si_code == SI_USER || info.si_code == SI_TKILL) {
    record.add(incident::kPeer, static_cast<uint64_t>(info.si_pid));
  }
  if (signal == SIGABRT) record.add(incident::kText, abort_message());
  record.store(context);
}

// The program's own signal stack may be no larger than its handler needs, so the work is done on this one.
alignas(16) char g_work_stack[48 << 10];
uint32_t g_work_stack_user;  // A pid, so that a forked child does not wait for its parent's thread.

extern "C" [[gnu::visibility("hidden")]] void xraykit_call_on_stack(const Delivery&,
                                                                    void (*)(const Delivery&), char* top);
#if defined(__x86_64__)
asm(R"(
.pushsection .text
xraykit_call_on_stack:
  push %rbp
  mov %rsp, %rbp
  mov %rdx, %rsp
  call *%rsi
  leave
  ret
.popsection
)");
#else
asm(R"(
.pushsection .text
xraykit_call_on_stack:
  stp x29, x30, [sp, -16]!
  mov x29, sp
  mov sp, x2
  blr x1
  mov sp, x29
  ldp x29, x30, [sp], 16
  ret
.popsection
)");
#endif

bool take_work_stack() {
  constexpr int kPatience = 1000, kPauseMicroseconds = 1000;
  const uint32_t pid = process_id();
  if (pid != g_process.pid && !threads_were_wiped()) return false;  // A vfork child.
  for (int round = 0; round < kPatience; ++round) {
    if (__atomic_exchange_n(&g_work_stack_user, pid, __ATOMIC_ACQUIRE) != pid) return true;
    sleep_microseconds(kPauseMicroseconds);
  }
  return false;
}

}  // namespace

void note_signal(const siginfo_t& info, const ucontext_t& context, bool is_fatal) {
  // A handler for one of the others is no sign of trouble.
  const bool is_alarming = is_fault(info) || info.si_signo == SIGABRT || info.si_signo == SIGSEGV;
  if (!is_fatal && !(is_alarming && has_room_for_routine_signal() && g_caught.take_one())) return;
  constexpr uint64_t kAll = UINT64_MAX;
  uint64_t mask = 0;
  sys(SYS_rt_sigprocmask, SIG_BLOCK, &kAll, &mask, sizeof mask);
  if (take_work_stack()) {
    xraykit_call_on_stack({info, context, is_fatal}, record_delivery, g_work_stack + sizeof g_work_stack);
    // Otherwise it is kept, so that a second thread's crash cannot overtake the first.
    if (!is_fatal) publish(g_work_stack_user, 0U);
  }
  sys(SYS_rt_sigprocmask, SIG_SETMASK, &mask, nullptr, sizeof mask);
}

void note_failed_check(const char* condition) { g_failed_condition = condition; }

void note_sent_signal(uint32_t pid, int signal, uintptr_t slot) {
  const bool stops =
      signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGQUIT;
  if (!stops || !has_room_for_routine_signal() || !g_sent.take_one() || !can_record_incident(slot)) return;
  Incident record(incident::kSentSignal, static_cast<uint64_t>(signal));
  record.add(incident::kPeer, pid);
  record.store(slot);
}

void note_exit(int code, uintptr_t slot) {
  // A forked child that has made no call is not given a recording for this.
  if (threads_were_wiped() || !g_store.is_open() || !can_record_incident(slot)) return;
  const auto status = static_cast<uint32_t>(code) & 0xff;
  g_store.header().end_status = formats::recording::kHasEnded | W_EXITCODE(status, 0);
  if (status != 0 || g_caught.count != 0) Incident(incident::kExit, status).store(slot);
}

}  // namespace xraykit::runtime
