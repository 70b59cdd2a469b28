#include <algorithm>

#include "analysis/open_stack.h"
#include "support/text.h"
#include "write/stack_text.h"
#include "write/stacks.h"

namespace xraykit {
namespace {

std::string_view ending_text(Process::Ending ending) {
  switch (ending) {
    case Process::Ending::kExit:
      return "exited";
    case Process::Ending::kExec:
      return "ran exec";
    case Process::Ending::kAbrupt:
      return "ended abruptly";
    case Process::Ending::kRunning:
      return "is still running";
    case Process::Ending::kUnknown:
      break;
  }
  return "left no record of how it ended";
}

std::string in_parentheses(const std::string& name) {
  return name.empty() ? "" : " (" + printable(name) + ")";
}

// Innermost first, as a debugger shows it. Direct recursion takes one line.
void write_stack(const Profile& profile, const Thread& thread, NameStyle names, Output& out) {
  constexpr size_t kShownAtEachEnd = 100;
  std::vector<std::pair<size_t, size_t>>
      runs;  // The first level of each run of one function, and its length.
  const auto at = [&](size_t level) -> const Span& {
    return thread.open_stack.rbegin()[static_cast<ptrdiff_t>(level)];
  };
  for (size_t level = 0; level < thread.open_stack.size(); ++level) {
    if (level == 0 || at(level).function != at(level - 1).function) runs.emplace_back(level, 0);
    ++runs.back().second;
  }
  out.print("  Thread {}{}:\n", thread.tid, in_parentheses(thread.name));
  for (size_t run = 0; run < runs.size(); ++run) {
    if (run == kShownAtEachEnd && runs.size() > 2 * kShownAtEachEnd) {
      run = runs.size() - kShownAtEachEnd;
      out.print("    ... {} calls not shown\n", human_count(runs[run].first - runs[kShownAtEachEnd].first));
    }
    const auto [level, length] = runs[run];
    const Function& function = profile.functions[at(level).function];
    out.print("    #{:<4} {:>9}  {}", level,
              human_duration(to_nanoseconds(at(level).duration, profile.ticks_per_second)),
              printed_name(function, names));
    if (!function.file.empty())
      out.print("  at {}",
                frame_place(stack_of({&at(level), 1}, profile.functions).front(), {.full_names = true}));
    if (length > 1) out.print("  ({} times)", human_count(length));
    out.write("\n");
  }
}

}  // namespace

bool write_open_stacks(const Profile& profile, NameStyle names, Output& out) {
  std::vector<const Thread*> threads;
  for (const Thread& thread : profile.threads)
    if (!thread.open_stack.empty()) threads.push_back(&thread);
  if (threads.empty()) return false;
  std::ranges::stable_sort(threads, {}, &Thread::process);
  out.write("Open stacks, innermost call first:\n");
  for (size_t index = 0; index < threads.size(); ++index) {
    if (index == 0 || threads[index]->process != threads[index - 1]->process) {
      const Process& process = profile.processes.at(threads[index]->process);
      out.print("\nProcess {}{} {}{}\n", process.pid, in_parentheses(process.name),
                ending_text(process.ending),
                process.signal != 0 ? ", by " + signal_name(process.signal) : "");
    }
    write_stack(profile, *threads[index], names, out);
  }
  return true;
}

}  // namespace xraykit
