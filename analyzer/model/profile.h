// A profile: what ran, per thread, as call trees with a bounded timeline.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/call_tree.h"
#include "model/clock.h"
#include "model/function.h"
#include "model/histogram.h"
#include "model/incident.h"
#include "model/module_build.h"
#include "model/notes.h"
#include "model/wait.h"

namespace xraykit {

struct Process {
  enum class Ending : uint8_t { kUnknown, kExit, kExec, kAbrupt, kRunning };

  uint32_t pid = 0;
  uint32_t parent_pid = 0;
  uint32_t test_pid = 0;  // The test runner's child from which it descends, where a recording says.
  std::string name;
  std::string arguments;  // Only when the user asked to record them.
  Ending ending = Ending::kUnknown;
  uint64_t start = 0;  // Moments are ticks on one clock for the whole profile (CLOCK_MONOTONIC for ours).
  uint64_t end = 0;
  uint64_t unix_start_ns = 0;   // `start` by the wall clock; 0 if unknown.
  std::string instrumentation;  // What decides the counts, as "clang sleds"; empty if unknown.
  int signal = 0;               // That which killed it, if that is known.
  std::optional<int> exit_code;
  uint32_t killed_by = 0;  // Another traced process.

  void set_wait_status(int status);
  // Whether its threads were cut off in what they were doing, or are still at it.
  bool was_stopped() const { return ending == Ending::kAbrupt || ending == Ending::kRunning; }
};

// One call on a timeline.
struct Span {
  uint64_t start = 0;
  uint64_t duration = 0;
  FunctionId function = 0;
  uint32_t depth = 0;   // 0 for a top-level call.
  uint32_t detail = 0;  // In a compiler's trace, what it worked on: Thread::details[detail - 1].
  // In an open stack: the line of its file from which it made the next call, if that is known.
  uint32_t call_line = 0;
  bool operator==(const Span&) const = default;
};

struct Mark {
  uint64_t time = 0;
  std::string name;
};

// Calls that found no room in the tree, known only by caller and callee. In the tree their time is a
// leaf of Function::Kind::kPathless under the paths that made them.
struct PathlessCalls {
  FunctionId caller = 0;
  FunctionId callee = 0;
  CallStats stats;
  uint64_t self = 0;
  uint64_t outermost_total = 0;         // Of the calls that were not inside another call of the callee.
  std::optional<FunctionId> test_case;  // Until the profile is split into its cases.
};

// The counted calls, in one test case or outside all, of functions that have no path there. Each of thousands
// of cases may have hundreds of these, so they are kept small until place_counted_calls() gives them paths.
struct UnplacedCalls {
  static constexpr FunctionId kNone = UINT32_MAX;
  struct Entry {
    FunctionId function = 0, caller = kNone;  // A caller that has no path either comes earlier.
    uint64_t calls = 0;
  };

  std::shared_ptr<const std::vector<FunctionRef>> functions;  // What the ids stand for.
  FunctionId test_case = kNone;
  std::vector<Entry> entries;
};

struct Thread {
  uint32_t process = 0;  // An index into Profile::processes.
  uint32_t tid = 0;
  std::string name;
  CallTree tree;
  std::vector<PathlessCalls> pathless;
  // Properly nested, by start, parents first. A kept call's ancestors are kept, open calls included.
  std::vector<Span> timeline;
  std::vector<std::string> details;
  std::vector<Mark> marks;
  std::vector<Span> open_stack;  // Calls that never returned, outermost first.
  // These two go with the open stack, in a process that was stopped.
  ThreadState state;
  LastCalls last_calls;
  // Only when it is fresh from a recording: when it lived, and its waits by start.
  uint64_t start = 0, end = 0;
  std::vector<Wait> waits;
  std::vector<UnplacedCalls> unplaced;

  std::string_view detail_of(const Span& span) const {
    return span.detail != 0 ? std::string_view(details[span.detail - 1]) : std::string_view();
  }
};

// What a time trace's Total row has beyond the spans that the trace lists. It is in no call tree.
struct UnlistedCalls {
  std::string name;
  int64_t count = 0;
  int64_t total_ns = 0;  // Below zero where the spans' rounding adds up to more than the row.
};

// What a framework said of one case, each time that it ran.
struct CaseVerdicts {
  uint32_t passed = 0, failed = 0, skipped = 0;
};

struct Profile {
  uint64_t ticks_per_second = kNanosecondsPerSecond;  // 0 if unknown.
  FunctionTable functions;
  std::vector<Histogram> latencies;  // By function; may be shorter than the table.
  std::vector<Process> processes;
  std::vector<Thread> threads;
  std::vector<UnlistedCalls> unlisted;
  std::vector<Holdup> holdups;
  std::vector<Incident> incidents;
  std::map<std::string, CaseVerdicts> verdicts;  // By name, until the profile is split into its cases.
  ModuleBuilds modules;
  bool measures_cpu = false;  // Otherwise all time reads as time on a processor.
  Notes notes;

  Histogram& latency(FunctionId function);
  // Takes in the processes and threads of `other` as they are. Differing rates become nanoseconds.
  void append(Profile other);
  // Puts replacements[i] in the place of function i. Those of one identity become one function.
  void replace_functions(std::span<const FunctionRef> replacements);
  // All threads' calls in one tree.
  CallTree combined_tree() const;
  // Rescales every time. With an unknown rate, a tick is taken as a nanosecond and a note says so.
  void convert_to_nanoseconds();
};

}  // namespace xraykit
