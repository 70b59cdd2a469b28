#include "model/incident.h"

#include <array>
#include <csignal>
#include <utility>

namespace xraykit {
namespace {

// Linux numbers them alike on x86-64 and AArch64.
constexpr std::array kSignalNames = {"0",      "HUP",  "INT",    "QUIT", "ILL",   "TRAP", "ABRT", "BUS",
                                     "FPE",    "KILL", "USR1",   "SEGV", "USR2",  "PIPE", "ALRM", "TERM",
                                     "STKFLT", "CHLD", "CONT",   "STOP", "TSTP",  "TTIN", "TTOU", "URG",
                                     "XCPU",   "XFSZ", "VTALRM", "PROF", "WINCH", "IO",   "PWR",  "SYS"};

}  // namespace

std::string_view incident_name(Incident::Kind kind) {
  constexpr std::array kNames = {"signal", "sent", "exit", "assertion"};
  return kNames.at(std::to_underlying(kind));
}

std::string_view activity_name(ThreadState::Activity activity) {
  constexpr std::array kNames = {"unknown", "running", "blocked", "polling"};
  return kNames.at(std::to_underlying(activity));
}

std::string signal_name(int signal) {
  const auto number = static_cast<size_t>(signal);
  return "SIG" + (number < kSignalNames.size() ? kSignalNames[number] : std::to_string(signal));
}

int signal_named(std::string_view name) {
  for (int signal = 1; signal < NSIG && !name.empty(); ++signal)
    if (signal_name(signal) == name) return signal;
  return 0;
}

bool is_crash_signal(int signal) {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE || signal == SIGABRT ||
         signal == SIGTRAP || signal == SIGSYS;
}

}  // namespace xraykit
