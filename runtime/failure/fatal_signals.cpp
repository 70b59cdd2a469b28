#include "runtime/failure/fatal_signals.h"

#include <csignal>
#include <utility>

#include "runtime/base/libc.h"
#include "runtime/core/process.h"
#include "runtime/core/spare_stack.h"
#include "runtime/failure/detour.h"
#include "runtime/failure/endings.h"

namespace xraykit::runtime {
namespace {

// Those that a program brings on itself. For the others, its parent's word is enough.
constexpr int kWatchedSignals[] = {SIGSEGV, SIGBUS,  SIGILL,  SIGFPE,  SIGABRT, SIGTRAP,
                                   SIGSYS,  SIGPIPE, SIGALRM, SIGXCPU, SIGXFSZ};
constexpr unsigned long kHasRestorer = 0x04000000;

using Handler = void (*)(int, siginfo_t*, void*);

// As the kernel takes it.
struct Action {
  bool operator==(const Action&) const = default;
  bool is_default() const { return handler == nullptr; }
  bool is_ignored() const { return reinterpret_cast<uintptr_t>(handler) == 1; }

  Handler handler;
  unsigned long flags;
  void (*restorer)();
  uint64_t mask;
};

struct Choice {
  Action action;
  bool is_made;
};

constexpr uint32_t kMostChoices = 48;  // Any further one goes to the kernel as it is.
Choice g_choices[kMostChoices];
uint32_t g_choice_count;
void (*g_restorer)();  // libc's, which unwinders and debuggers know. AArch64 has none.
bool g_is_watching;

Handler handle(const Action& chosen, int signal, siginfo_t& info, ucontext_t& context);

// The call at its end is a jump, so the program's handler finds the stack as the kernel left it.
template <uint32_t kChoice>
void on_signal(int signal, siginfo_t* info, void* context) {
  if (const Handler own =
          handle(g_choices[kChoice].action, signal, *info, *static_cast<ucontext_t*>(context)))
    own(signal, info, context);
}

template <uint32_t... kChoices>
Handler handler_of(uint32_t choice, std::integer_sequence<uint32_t, kChoices...>) {
  static constexpr Handler kHandlers[] = {on_signal<kChoices>...};
  return kHandlers[choice];
}

Handler handler_of(uint32_t choice) {
  return handler_of(choice, std::make_integer_sequence<uint32_t, kMostChoices>());
}

// kMostChoices if there is no room.
uint32_t choice_of(const Action& action) {
  for (uint32_t choice = 0; choice < kMostChoices; ++choice)
    if (observe(g_choices[choice].is_made) && g_choices[choice].action == action) return choice;
  if (observe(g_choice_count) >= kMostChoices) return kMostChoices;
  const uint32_t choice = __atomic_fetch_add(&g_choice_count, 1, __ATOMIC_RELAXED);
  if (choice >= kMostChoices) return kMostChoices;
  g_choices[choice].action = action;
  publish(g_choices[choice].is_made, true);
  return choice;
}

Action for_kernel(int signal, const Action& chosen) {
  if ((chosen.flags & SA_ONSTACK) != 0 && !chosen.is_default() && !chosen.is_ignored())
    withdraw_spare_stacks();
  bool is_watched = false;
  for (const int watched : kWatchedSignals) is_watched |= signal == watched;
  const uint32_t choice =
      g_is_watching && is_watched && !chosen.is_ignored() ? choice_of(chosen) : kMostChoices;
  if (choice == kMostChoices) return chosen;
  if (!chosen.is_default())
    return {handler_of(choice), chosen.flags | SA_SIGINFO, chosen.restorer, chosen.mask};
  return {handler_of(choice), SA_SIGINFO | SA_ONSTACK | (g_restorer != nullptr ? kHasRestorer : 0),
          g_restorer, UINT64_MAX};
}

Action for_program(const Action& installed) {
  for (uint32_t choice = 0; choice < kMostChoices; ++choice)
    if (installed.handler == handler_of(choice)) return g_choices[choice].action;
  return installed;
}

long exchange_action(int signal, const Action* action, Action* old) {
  return raw_syscall(SYS_rt_sigaction, signal, reinterpret_cast<long>(action), reinterpret_cast<long>(old),
                     sizeof(Action::mask));
}

void install(int signal, const Action& action) { exchange_action(signal, &action, nullptr); }

Action chosen_action(int signal) {
  Action installed = {};
  exchange_action(signal, nullptr, &installed);
  return for_program(installed);
}

// A sandbox may kill the process for the very calls that our handler makes.
void stop_watching() {
  if (!std::exchange(g_is_watching, false)) return;
  for (const int signal : kWatchedSignals) install(signal, chosen_action(signal));
  withdraw_spare_stacks();
}

// It arrives when our handler has returned, so a core dump shows the fault as it first was.
void send_again(int signal, siginfo_t& info, ucontext_t& context) {
  install(signal, {});
  // Under sigsuspend, the mask that comes back may block it.
  *reinterpret_cast<uint64_t*>(&context.uc_sigmask) &= ~(uint64_t{1} << (signal - 1));
  // qemu-user takes a queued fault for one of its own, and exits with 127.
  if ((signal == SIGSEGV || signal == SIGBUS) && is_emulated()) info.si_code = SI_QUEUE;
  if (sys(SYS_rt_tgsigqueueinfo, process_id(), thread_id(), signal, &info) != 0)
    sys(SYS_tgkill, process_id(), thread_id(), signal);
}

// If a handler on a small stack calls abort, there may be no room for the frame of a second signal.
bool is_on_small_signal_stack(const ucontext_t& context) {
  constexpr uintptr_t kRoomForTwoSignals = 16 << 10;
  const auto base = reinterpret_cast<uintptr_t>(context.uc_stack.ss_sp);
  return context.uc_stack.ss_size != 0 && reinterpret_cast<uintptr_t>(&context) - base < kRoomForTwoSignals;
}

// Returns the program's handler, if it has one.
[[gnu::noinline]] Handler handle(const Action& chosen, int signal, siginfo_t& info, ucontext_t& context) {
  if (g_is_watching) note_signal(info, context, chosen.is_default());
  if (chosen.is_default()) {
    send_again(signal, info, context);
    return nullptr;
  }
  if ((chosen.flags & SA_RESETHAND) != 0 && !g_is_sandboxed)
    install(signal, for_kernel(signal, {nullptr, chosen.flags, chosen.restorer, chosen.mask}));
  if (is_on_small_signal_stack(context)) stop_watching();
  return chosen.handler;
}

int as_libc_result(long result) {
  if (result == 0) return 0;
  *g_libc.errno_location() = static_cast<int>(-result);
  return -1;
}

int own_sigaction(int signal, const struct sigaction* wanted, struct sigaction* old) {
  constexpr int kFirstOfLibc = 32, kLastOfLibc = 33;
  if (signal >= kFirstOfLibc && signal <= kLastOfLibc) return as_libc_result(-EINVAL);
  Action action = {}, previous = {};
  if (wanted != nullptr) {
    constexpr uint64_t kNeverBlocked = 1 << (SIGKILL - 1) | 1 << (SIGSTOP - 1);
    action = for_kernel(signal,
                        {wanted->sa_sigaction,
                         static_cast<unsigned>(wanted->sa_flags) | (g_restorer != nullptr ? kHasRestorer : 0),
                         g_restorer != nullptr ? g_restorer : wanted->sa_restorer,
                         *reinterpret_cast<const uint64_t*>(&wanted->sa_mask) & ~kNeverBlocked});
  }
  const long result =
      exchange_action(signal, wanted != nullptr ? &action : nullptr, old != nullptr ? &previous : nullptr);
  if (result == 0 && old != nullptr) {
    previous = for_program(previous);
    old->sa_sigaction = previous.handler;
    old->sa_flags = static_cast<int>(previous.flags);
    old->sa_restorer = previous.restorer;
    old->sa_mask = {{previous.mask}};
  }
  return as_libc_result(result);
}

int own_sigaltstack(const stack_t* wanted, stack_t* old) {
  const long result =
      raw_syscall(SYS_sigaltstack, reinterpret_cast<long>(wanted), reinterpret_cast<long>(old));
  if (result == 0 && old != nullptr && is_spare_stack(*old)) *old = {.ss_flags = SS_DISABLE};
  return as_libc_result(result);
}

// libc puts it into every action that it installs.
void learn_restorer() {
  static constexpr struct sigaction kDefault = {};
  const Action before = chosen_action(SIGSYS);
  g_libc.sigaction[0](SIGSYS, &kDefault, nullptr);
  const Action with_restorer = chosen_action(SIGSYS);
  if ((with_restorer.flags & kHasRestorer) != 0) g_restorer = with_restorer.restorer;
  install(SIGSYS, before);
}

}  // namespace

void watch_fatal_signals(bool gives_stacks) {
  // The first process of a container is immune to signals that it has no handler for.
  if (g_is_sandboxed || g_under_valgrind || g_process.pid == 1) return;
  learn_restorer();
  for (const auto sigaction : g_libc.sigaction)
    if (sigaction != nullptr && !detour(sigaction, own_sigaction)) return;
  g_is_watching = true;
  g_process.before_sandbox = stop_watching;
  for (const int signal : kWatchedSignals) install(signal, for_kernel(signal, chosen_action(signal)));
  if (gives_stacks && detour(g_libc.sigaltstack, own_sigaltstack)) offer_spare_stacks();
}

}  // namespace xraykit::runtime
