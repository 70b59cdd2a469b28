#include "explain/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "analysis/library_folding.h"
#include "analysis/open_stack.h"
#include "explain/stopped_threads.h"
#include "write/view.h"

namespace xraykit {
namespace {

// What is likeliest to be the cause comes first.
enum class Rank : uint8_t { kCrash, kTimeout, kAssertion, kChildCrash, kStop, kExit, kAside };

bool has_frame(const Stack& stack, std::string_view start) {
  return std::ranges::any_of(stack,
                             [&](const StackFrame& frame) { return frame.function.starts_with(start); });
}

bool has_project_frame(const Stack& stack) { return !std::ranges::all_of(stack, &StackFrame::is_library); }

std::string signal_text(const Incident& incident) {
  const std::string signal = signal_name(incident.signal);
  if (incident.signal == SIGABRT && !incident.exception.empty() &&
      (has_frame(incident.stack, "std::terminate") || has_frame(incident.stack, "__cxa_call_terminate") ||
       has_frame(incident.stack, "_Unwind_") || has_frame(incident.stack, "__cxa_throw")))
    return fmt::format("crashed with {} after an uncaught {}", signal, incident.exception);
  std::string cause = incident.cause;
  if (incident.address) cause += fmt::format("{}{:#x}", cause.empty() ? "at " : ", at ", *incident.address);
  return fmt::format("{} {}{}", is_crash_signal(incident.signal) ? "crashed with" : "was killed by", signal,
                     cause.empty() ? "" : " (" + cause + ")");
}

std::string ending_text(const Process& process) {
  if (process.signal != 0)
    return (is_crash_signal(process.signal) ? "crashed with " : "was killed by ") +
           signal_name(process.signal);
  if (process.exit_code) return fmt::format("exited with code {}", *process.exit_code);
  return process.ending == Process::Ending::kRunning ? "is still running" : "stopped";
}

class Findings {
 public:
  Findings(const Test& test, const Profile& profile) : test_(test), profile_(profile) {}

  std::vector<Finding> gather() && {
    for (const Incident& incident : profile_.incidents)
      if (incident.kind == Incident::Kind::kAssertion) add_assertion(incident);
    for (uint32_t process = 0; process < profile_.processes.size(); ++process) add_ending(process);
    std::ranges::stable_sort(ranked_, {}, &std::pair<Rank, Finding>::first);
    if (test_.status == TestStatus::kFailed && (ranked_.empty() || ranked_.front().first == Rank::kAside))
      ranked_.insert(ranked_.begin(), {Rank::kExit, unexplained()});
    std::vector<Finding> findings;
    for (auto& [rank, finding] : ranked_)
      findings.emplace_back(std::move(finding)).is_aside = rank == Rank::kAside;
    return findings;
  }

 private:
  const Process* parent_of(const Process& process) const {
    const auto parent = std::ranges::find(profile_.processes, process.parent_pid, &Process::pid);
    return process.parent_pid != 0 && parent != profile_.processes.end() ? &*parent : nullptr;
  }

  // As in a death test, or for a server that its test shuts down.
  bool may_be_meant_to_die(const Process& process) const {
    const Process* parent = parent_of(process);
    const bool was_killed_by_test =
        process.killed_by != 0 && std::ranges::contains(profile_.processes, process.killed_by, &Process::pid);
    return was_killed_by_test ||
           (parent != nullptr && (parent->exit_code == 0 || test_.status == TestStatus::kPassed));
  }

  std::string timeout_text() const {
    // Of its whole time, since the tracer does not slow a test that waits.
    const uint64_t whole = std::max(test_.duration, test_.overhead + test_.cpu);
    return test_.overhead * 100 <= whole
               ? "timed out"
               : fmt::format("timed out (tracer's share {})", share(test_.overhead, whole));
  }

  Finding unexplained() const {
    Finding finding = {.kind = "unknown", .text = test_.timed_out ? timeout_text() : "failed"};
    if (!test_.case_of.empty() && !test_.timed_out)
      finding.details.emplace_back(
          "Its framework reported no failed assertion. It may have been meant to fail, or had a time limit");
    return finding;
  }

  // "had a child that ", and the like, where the process is not simply the test.
  std::string subject(const Process& process) const {
    if (parent_of(process) != nullptr) return fmt::format("had a child, {}, that ", process.name);
    const bool is_alone = std::ranges::all_of(profile_.processes, [&](const Process& other) {
      return other.pid == process.pid || parent_of(other) != nullptr;
    });
    if (test_.status == TestStatus::kPassed) return fmt::format("passed, but ran {}, which ", process.name);
    return is_alone ? "" : fmt::format("ran {}, which ", process.name);
  }

  Finding finding_of(const Incident& incident, std::string kind, const std::string& text) const {
    const Process& process = profile_.processes[incident.process];
    Finding finding = {
        .kind = std::move(kind),
        .text = subject(process) + text,
        .pid = process.pid,
        .tids = {incident.tid},
        .place = incident.tid != process.pid ? thread_title(profile_, incident.process, incident.tid) : "",
        .stack = incident.stack,
        .thrown_at = incident.thrown_at,
        .last_calls = incident.last_calls};
    if (!incident.message.empty()) finding.details.push_back(incident.message);
    if (test_.case_of.empty() && !incident.test_case.empty())
      finding.details.push_back("In the case " + incident.test_case);
    return finding;
  }

  void add_assertion(const Incident& incident) {
    // A framework reports an exception from its own handler, where nothing of the test is left on the stack.
    const auto is_assertion = [&](const StackFrame& frame) {
      return !frame.is_library && frame.file == incident.file && frame.line == incident.line;
    };
    const bool threw = !incident.exception.empty() && std::ranges::none_of(incident.stack, is_assertion);
    const std::string place =
        incident.file.empty() ? "" : fmt::format(" at {}:{}", incident.file, incident.line);
    Finding finding = finding_of(incident, threw ? "exception" : "assertion",
                                 threw ? "threw " + incident.exception : "failed an assertion" + place);
    if (!threw && !incident.exception.empty())
      finding.details.push_back("While handling " + incident.exception);
    if (threw && !finding.thrown_at.empty()) finding.stack = std::exchange(finding.thrown_at, {});
    // The frames above the test's are only the framework's way of telling us.
    if (!threw && has_project_frame(finding.stack))
      finding.stack.erase(finding.stack.begin(),
                          std::ranges::find(finding.stack, false, &StackFrame::is_library));
    // It was expected, or its case passed on another try.
    const bool has_passed =
        test_.status == TestStatus::kPassed || profile_.processes[incident.process].exit_code == 0;
    ranked_.emplace_back(has_passed && test_.case_of.empty() ? Rank::kAside : Rank::kAssertion,
                         std::move(finding));
  }

  void add_signal(const Incident& incident, const Process& process) {
    const bool is_crash = is_crash_signal(incident.signal);
    Finding finding = finding_of(incident, is_crash ? "crash" : "signal", signal_text(incident));
    if (incident.was_caught && process.signal != incident.signal)
      finding.details.push_back("Its own handler took the signal, and it then " + ending_text(process));
    if (std::ranges::any_of(finding.stack, is_contract_helper, &StackFrame::function))
      finding.details.emplace_back("A contract was violated");
    if (process.killed_by != 0)
      finding.details.push_back(fmt::format("Process {} sent the signal", process.killed_by));
    add_recorded_callers(incident, finding);
    // Where nothing has unwound the stack, the throw is still on it.
    const auto thrower = std::ranges::find(finding.thrown_at, false, &StackFrame::is_library);
    if (thrower != finding.thrown_at.end() && std::ranges::contains(finding.stack, *thrower))
      finding.thrown_at.clear();
    ranked_.emplace_back(may_be_meant_to_die(process)    ? Rank::kAside
                         : parent_of(process) != nullptr ? Rank::kChildCrash
                                                         : Rank::kCrash,
                         std::move(finding));
  }

  // Our own list of open calls is not on the stack, so it outlasts an overflow or an overwrite.
  void add_recorded_callers(const Incident& incident, Finding& finding) const {
    const auto thread = std::ranges::find_if(profile_.threads, [&](const Thread& each) {
      return each.process == incident.process && each.tid == incident.tid && !each.open_stack.empty();
    });
    if (incident.stack_is_whole || thread == profile_.threads.end()) return;
    const Stack open = stack_of(thread->open_stack, profile_.functions);
    auto next = open.begin();
    for (const StackFrame& frame : finding.stack)
      if (const auto same = frame.is_inlined
                                ? open.end()
                                : std::ranges::find(next, open.end(), frame.function, &StackFrame::function);
          same != open.end())
        next = same + 1;
    finding.stack.insert(finding.stack.end(), next, open.end());
  }

  void add_exit(const Incident& incident, const Process& process) {
    const bool returned = !has_project_frame(incident.stack) && process.ending == Process::Ending::kExit;
    Finding finding = finding_of(incident, "exit", ending_text(process));
    if (returned) finding.stack.clear();
    // The assertion says it better.
    const bool follows_assertion = std::ranges::any_of(profile_.incidents, [&](const Incident& other) {
      return other.kind == Incident::Kind::kAssertion && other.process == incident.process;
    });
    if (!returned || !follows_assertion)
      ranked_.emplace_back(may_be_meant_to_die(process) ? Rank::kAside : Rank::kExit, std::move(finding));
  }

  void add_ending(uint32_t index) {
    const Process& process = profile_.processes[index];
    const auto incident = std::ranges::find_if(profile_.incidents, [&](const Incident& each) {
      return each.process == index && each.kind != Incident::Kind::kAssertion;
    });
    if (incident != profile_.incidents.end()) {
      incident->kind == Incident::Kind::kExit ? add_exit(*incident, process) : add_signal(*incident, process);
      // An alarm is a test's own time limit, and the cause may then be in any thread.
      const bool is_watchdog = incident->signal == SIGALRM && !may_be_meant_to_die(process);
      if (process.was_stopped())
        add_threads(index, describe_threads(profile_, index, incident->tid),
                    is_watchdog ? Rank::kStop : Rank::kAside);
      return;
    }
    std::vector<Finding> threads =
        process.was_stopped() ? describe_threads(profile_, index, 0) : std::vector<Finding>();
    // A child that ran within one case is told of there.
    if (parent_of(process) != nullptr && !std::ranges::contains(profile_.threads, index, &Thread::process))
      return;
    // A case shares its process with the others, and that may have ended long after it.
    if (threads.empty() &&
        (!test_.case_of.empty() || (process.signal == 0 && process.exit_code.value_or(0) == 0)))
      return;
    const Rank rank = may_be_meant_to_die(process)       ? Rank::kAside
                      : test_.timed_out                  ? Rank::kTimeout
                      : !is_crash_signal(process.signal) ? Rank::kStop
                      : parent_of(process) != nullptr    ? Rank::kChildCrash
                                                         : Rank::kCrash;
    const bool timed_out = rank == Rank::kTimeout;
    if (!timed_out || !std::exchange(has_said_timeout_, true))
      ranked_.emplace_back(
          rank, Finding{.kind = timed_out                         ? "timeout"
                                : is_crash_signal(process.signal) ? "crash"
                                                                  : "stop",
                        .text = timed_out ? timeout_text() : subject(process) + ending_text(process),
                        .pid = process.pid});
    if (process.killed_by != 0 && !timed_out)
      ranked_.back().second.details.push_back(fmt::format("Process {} sent the signal", process.killed_by));
    add_threads(index, std::move(threads), rank);
  }

  void add_threads(uint32_t index, std::vector<Finding> threads, Rank rank) {
    const Process& process = profile_.processes[index];
    for (Finding& thread : threads) {
      if (profile_.processes.size() > 1)
        thread.place +=
            fmt::format("{}{} ({})", thread.place.empty() ? "" : " of ", process.name, process.pid);
      ranked_.emplace_back(rank, std::move(thread));
    }
  }

  const Test& test_;
  const Profile& profile_;
  std::vector<std::pair<Rank, Finding>> ranked_;
  bool has_said_timeout_ = false;
};

}  // namespace

std::vector<Finding> findings_of(const Test& test, const Profile& profile) {
  return Findings(test, profile).gather();
}

}  // namespace xraykit
