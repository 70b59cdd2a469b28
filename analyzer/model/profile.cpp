#include "model/profile.h"

#include <sys/wait.h>

#include <numeric>

#include "formats/histogram.h"

namespace xraykit {
namespace {

void renumber_functions(Thread& thread, std::span<const FunctionId> ids) {
  CallTree renamed;
  renamed.merge(thread.tree, ids);
  thread.tree = std::move(renamed);
  for (PathlessCalls& calls : thread.pathless) {
    calls.caller = ids[calls.caller];
    calls.callee = ids[calls.callee];
    if (calls.test_case) calls.test_case = ids[*calls.test_case];
  }
  for (Wait& wait : thread.waits) wait.function = ids[wait.function];
  for (auto* spans : {&thread.timeline, &thread.open_stack})
    for (Span& span : *spans) span.function = ids[span.function];
}

}  // namespace

void Process::set_wait_status(int status) {
  signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  exit_code = WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt;
}

Histogram& Profile::latency(FunctionId function) {
  if (function >= latencies.size()) latencies.resize(function + 1);
  return latencies[function];
}

void Profile::append(Profile other) {
  if (processes.empty() && threads.empty() && functions.size() == 0) {
    Notes earlier = std::move(notes);
    earlier += other.notes;
    other.modules += modules;
    *this = std::move(other);
    notes = std::move(earlier);
    return;
  }
  if (ticks_per_second != other.ticks_per_second) {
    convert_to_nanoseconds();
    other.convert_to_nanoseconds();
  }
  const std::vector<FunctionId> ids = functions.intern_all(other.functions);
  for (FunctionId id = 0; id < other.latencies.size(); ++id) latency(ids[id]) += other.latencies[id];
  if (!other.threads.empty()) measures_cpu = other.measures_cpu && (measures_cpu || threads.empty());
  for (Holdup holdup : other.holdups) holdups.emplace_back(holdup).function = ids[holdup.function];
  for (Incident& incident : other.incidents)
    incidents.emplace_back(std::move(incident)).process += static_cast<uint32_t>(processes.size());
  for (const auto& [name, more] : other.verdicts) {
    CaseVerdicts& sum = verdicts[name];
    sum = {sum.passed + more.passed, sum.failed + more.failed, sum.skipped + more.skipped};
  }
  for (Thread& thread : other.threads) {
    thread.process += static_cast<uint32_t>(processes.size());
    renumber_functions(thread, ids);
    threads.push_back(std::move(thread));
  }
  processes.append_range(other.processes);
  unlisted.append_range(other.unlisted);
  modules += other.modules;
  notes += other.notes;
}

void Profile::replace_functions(std::span<const FunctionRef> replacements) {
  functions = {};
  std::vector<FunctionId> ids;
  for (const FunctionRef& function : replacements) ids.push_back(functions.intern(function));
  const std::vector<Histogram> old_latencies = std::exchange(latencies, {});
  for (FunctionId id = 0; id < old_latencies.size(); ++id) latency(ids[id]) += old_latencies[id];
  for (Thread& thread : threads) renumber_functions(thread, ids);
  for (Holdup& holdup : holdups) holdup.function = ids[holdup.function];
}

CallTree Profile::combined_tree() const {
  std::vector<FunctionId> same(functions.size());
  std::iota(same.begin(), same.end(), 0);
  CallTree tree;
  for (const Thread& thread : threads) tree.merge(thread.tree, same);
  return tree;
}

void Profile::convert_to_nanoseconds() {
  const uint64_t rate = std::exchange(ticks_per_second, kNanosecondsPerSecond);
  if (rate == 0)
    notes.add({"unknown_clock_rate", "the input has no clock rate; ticks are shown as nanoseconds"});
  if (rate == 0 || rate == kNanosecondsPerSecond) return;

  const auto scale = [rate](auto&... ticks) { ((ticks = to_nanoseconds(ticks, rate)), ...); };
  const auto scale_stats = [&](CallStats& stats) {
    scale(stats.total, stats.overhead, stats.max, stats.leaf_total);
    if (stats.min != UINT64_MAX) scale(stats.min);
  };
  for (Process& process : processes) scale(process.start, process.end);
  for (Histogram& histogram : latencies) {
    Histogram scaled;
    for (const Histogram::Bin& bin : histogram.bins()) {
      uint64_t duration = formats::bucket_midpoint(bin.bucket);
      scale(duration);
      scaled.add(duration, bin.calls);
    }
    histogram = std::move(scaled);
  }
  for (Thread& thread : threads) {
    for (NodeId id = 1; id < thread.tree.size(); ++id) scale_stats(thread.tree[id].stats);
    for (PathlessCalls& calls : thread.pathless) {
      scale_stats(calls.stats);
      scale(calls.self, calls.outermost_total);
    }
    for (Mark& mark : thread.marks) scale(mark.time);
    for (auto* spans : {&thread.timeline, &thread.open_stack})
      for (Span& span : *spans) {
        uint64_t end = span.start + span.duration;  // Scaling both ends keeps spans nested.
        scale(span.start, end);
        span.duration = end - span.start;
      }
  }
}

}  // namespace xraykit
