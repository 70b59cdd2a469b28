#include "launch/run/supervisor.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <fstream>
#include <iterator>
#include <set>
#include <thread>

#include "launch/process.h"
#include "support/descriptor.h"
#include "support/error.h"
#include "support/monotonic_clock.h"
#include "support/subprocess.h"

namespace xraykit {
namespace {

using namespace std::chrono_literals;

constexpr int kStoppingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
constexpr int kOtherSignals[] = {SIGUSR1, SIGUSR2, SIGALRM, SIGCHLD};
constexpr auto kTimeToFinish = 500ms;  // For a worker that outlives the command by a moment.
constexpr auto kTimeToStop = 2s;

// Holds back the signals that we handle, so that they are taken one at a time and none is missed.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&held_);
    for (const int signal : kStoppingSignals) sigaddset(&held_, signal);
    for (const int signal : kOtherSignals) sigaddset(&held_, signal);
    sigprocmask(SIG_BLOCK, &held_, &inherited_mask_);
    inherited_child_action_ = std::signal(SIGCHLD, SIG_DFL);  // Ignoring it would discard the status.
  }

  ~HeldSignals() {
    const timespec no_wait{};
    while (sigtimedwait(&held_, nullptr, &no_wait) > 0) continue;
    restore();
  }

  void restore() const {
    std::signal(SIGCHLD, inherited_child_action_);
    sigprocmask(SIG_SETMASK, &inherited_mask_, nullptr);
  }

  siginfo_t next() const {
    siginfo_t signal{};
    while (sigwaitinfo(&held_, &signal) < 0) continue;
    return signal;
  }

 private:
  sigset_t held_{};
  sigset_t inherited_mask_{};
  sighandler_t inherited_child_action_;
};

// Returns the status that a shell gives a command that it cannot run.
int become_or_explain(const Words& command) {
  try {
    become(command);
  } catch (const Error& error) {
    const int status = errno == ENOENT ? 127 : 126;
    print_notice(error.what());
    return status;
  }
}

[[noreturn]] void turn_into(const ChildCommand& command, pid_t supervisor, int failure_pipe) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != supervisor) ::_exit(1);
  for (const auto& [name, value] : command.environment) ::setenv(name.c_str(), value.c_str(), 1);
  const int status = become_or_explain(command.words);
  [[maybe_unused]] const ssize_t written = ::write(failure_pipe, "!", 1);
  ::_exit(status);
}

pid_t start(const ChildCommand& command, const HeldSignals& signals, ChildOutcome& outcome) {
  int ends[2];
  if (::pipe2(ends, O_CLOEXEC) != 0) throw file_error("start", command.words[0]);
  const Descriptor failure(ends[0]);
  const pid_t supervisor = ::getpid();
  const pid_t child = ::fork();
  if (child == 0) {
    signals.restore();
    turn_into(command, supervisor, ends[1]);
  }
  ::close(ends[1]);
  if (child < 0) throw file_error("start", command.words[0]);
  outcome.pid = static_cast<uint32_t>(child);
  char byte = 0;
  outcome.started = ::read(failure.get(), &byte, 1) == 0;
  return child;
}

bool asks_to_stop(int signal) {
  struct sigaction action{};
  ::sigaction(signal, nullptr, &action);
  return action.sa_handler != SIG_IGN && std::ranges::contains(kStoppingSignals, signal);
}

// The terminal signals the whole group, so passing on its Ctrl-C would make two of it.
bool child_has_it_too(const siginfo_t& signal, pid_t child) {
  if (signal.si_code == SI_KERNEL) return signal.si_signo == SIGINT || signal.si_signo == SIGQUIT;
  return signal.si_pid == child;
}

// Returns the command's wait status. Orphans come to us too, and are reaped on the way.
int wait_for(pid_t child, const HeldSignals& signals, bool& asked_to_stop) {
  while (true) {
    const siginfo_t signal = signals.next();
    if (signal.si_signo != SIGCHLD) {
      asked_to_stop |= asks_to_stop(signal.si_signo);
      if (!child_has_it_too(signal, child)) ::kill(child, signal.si_signo);
      continue;
    }
    int status = 0;
    for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) > 0;)
      if (ended == child) return status;
  }
}

std::set<pid_t> children() {
  std::ifstream list(fmt::format("/proc/self/task/{}/children", ::getpid()));
  return {std::istream_iterator<pid_t>(list), {}};
}

bool has_children() {
  pid_t ended = 0;
  while ((ended = ::waitpid(-1, nullptr, WNOHANG)) > 0) continue;
  return ended == 0;
}

// Sends each orphan `signal`, once, until none is left or time is up. An orphan's children become ours in
// turn.
bool outlast_orphans(int signal, std::chrono::milliseconds patience) {
  std::set<pid_t> signalled;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (has_children()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    for (const pid_t orphan : children())
      if (signalled.insert(orphan).second) ::kill(orphan, signal);
    std::this_thread::sleep_for(2ms);
  }
  return true;
}

}  // namespace

ChildOutcome supervise(const ChildCommand& command) {
  const HeldSignals signals;
  const std::set<pid_t> inherited = children();  // A shell's jobs, if it became us through exec.
  if (inherited.empty()) ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ChildOutcome outcome{.started_at = monotonic_now()};
  bool asked_to_stop = false;
  const int status = wait_for(start(command, signals, outcome), signals, asked_to_stop);
  outcome.ended_at = monotonic_now();
  outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  outcome.exit_status = outcome.signal != 0 ? 128 + outcome.signal : WEXITSTATUS(status);
  outcome.interrupted = asked_to_stop && outcome.exit_status != 0;
  if (!inherited.empty()) return outcome;
  if (outcome.interrupted)
    outcome.left_processes = !outlast_orphans(SIGTERM, kTimeToStop) && !outlast_orphans(SIGKILL, kTimeToStop);
  else
    outcome.left_processes = !outlast_orphans(0, kTimeToFinish);
  return outcome;
}

int end_like(const ChildOutcome& outcome) {
  if (outcome.signal == 0) return outcome.exit_status;
  ::prctl(PR_SET_DUMPABLE, 0);  // Our core would replace the command's.
  std::signal(outcome.signal, SIG_DFL);
  sigset_t only{};
  sigemptyset(&only);
  sigaddset(&only, outcome.signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(outcome.signal);
  return outcome.exit_status;
}

}  // namespace xraykit
