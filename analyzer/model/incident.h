// What a recording holds about a failure. These types name their functions in full, and refer to no table.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/wait.h"

namespace xraykit {

struct StackFrame {
  std::string function;  // Demangled. Where that is not known, "module+0xoffset".
  std::string file;      // Empty if unknown.
  uint32_t line = 0;
  std::string module;  // The library that it lies in, if that is not instrumented.
  bool is_library = false;
  bool is_inlined = false;     // Into the next frame.
  bool is_first_line = false;  // Where the function had got to is not known, so `line` is its start.

  bool operator==(const StackFrame&) const = default;
};

// Innermost first.
using Stack = std::vector<StackFrame>;

// Some project calls that came in this order, so many times over. With no functions, `times` calls of hot
// functions that are no longer known one by one.
struct RepeatedCalls {
  std::vector<std::string> functions;
  uint64_t times = 1;

  bool operator==(const RepeatedCalls&) const = default;
};

// Oldest first.
using LastCalls = std::vector<RepeatedCalls>;

struct Incident {
  enum class Kind : uint8_t {
    kSignal,     // It ended the process, by itself or through the program's handler.
    kSent,       // A signal to `peer`, which is another process.
    kExit,       // With a code other than zero.
    kAssertion,  // As a test framework reported it.
  };

  Kind kind = Kind::kSignal;
  uint32_t process = 0;  // An index into Profile::processes.
  uint32_t tid = 0;
  uint64_t time = 0;
  std::string test_case;  // The one that was running.

  int signal = 0;
  std::string cause;  // "address not mapped", "stack overflow".
  std::optional<uint64_t> address;
  uint32_t peer = 0;  // The process that sent the signal, or was sent it.
  bool was_caught = false;

  std::string file;  // Of the assertion.
  uint32_t line = 0;
  std::string message;  // The assertion's, on request; or what libc printed before it aborted.

  Stack stack;
  bool stack_is_whole = false;
  std::string exception;  // The type of the one that was being handled.
  Stack thrown_at;
  LastCalls last_calls;
};

// What a thread was doing when its process was stopped.
struct ThreadState {
  enum class Activity : uint8_t { kUnknown, kRunning, kBlocked, kPolling };

  Activity activity = Activity::kUnknown;
  uint64_t duration = 0;
  WaitKind wait = WaitKind::kOther;
  std::string lock;          // The variable that it waits for, or that lock's address.
  uint32_t awaited_tid = 0;  // That lock's holder, or the thread that it joins.
  bool awaited_has_ended = false;
};

// As reports spell them: "assertion", "blocked", "SIGSEGV".
std::string_view incident_name(Incident::Kind kind);
std::string_view activity_name(ThreadState::Activity activity);
std::string signal_name(int signal);
int signal_named(std::string_view name);  // Zero if there is none.

// Whether it is one that a program's own fault raises.
bool is_crash_signal(int signal);

}  // namespace xraykit
