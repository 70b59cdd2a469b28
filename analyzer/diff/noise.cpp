#include "diff/noise.h"

#include <algorithm>
#include <cmath>

#include "formats/watcher.h"

namespace xraykit {
namespace {

// A few runs show only part of a figure's range, so the slack is a multiple of it. Counts that vary at all,
// as of a loop that polls, have longer tails than times do.
constexpr double kRangesForCalls = 4, kRangesForTimes = 1.5;

double for_few_runs(size_t runs) { return runs >= 5 ? 1 : runs >= 3 ? 2 : 4; }

void learn(Figure& figure, std::vector<uint64_t> values, bool is_time) {
  if (values.size() < 2) return;
  std::ranges::sort(values);
  figure.least = values.front();
  figure.most = values.back();
  if (is_time) figure.before = values[values.size() / 2];
  // Only the runs in which a loop had to spin at all show how long it can.
  const size_t showing = values.size() - static_cast<size_t>(is_time ? 0 : std::ranges::count(values, 0u));
  const double ranges = (is_time ? kRangesForTimes : kRangesForCalls) * for_few_runs(showing);
  figure.slack = figure.most - figure.before +
                 static_cast<uint64_t>(ranges * static_cast<double>(figure.most - figure.least));
}

// `others` has null for a baseline in which the function did not run.
void learn(Change& change, const std::vector<const Change*>& others) {
  for (const auto member : {&Change::calls, &Change::library_calls, &Change::time, &Change::cpu}) {
    std::vector<uint64_t> values;
    for (const Change* other : others) values.push_back(other != nullptr ? (other->*member).before : 0);
    learn(change.*member, std::move(values), member == &Change::time || member == &Change::cpu);
  }
}

// A sampled time is a number of ticks, and varies as any count of random events does.
uint64_t sampling_error(const Figure& cpu, double tick_ns) {
  constexpr double kDeviations = 3;
  return static_cast<uint64_t>(kDeviations * std::sqrt(static_cast<double>(cpu.before) * tick_ns));
}

void allow_for_estimates(Change& change, const Figure& whole, size_t baselines) {
  Figure& cpu = change.cpu;
  if (change.cpu_is_sampled) {
    // Fewer runs do not show how steady the ticks were, nor how far the whole's time moves.
    const bool has_range = baselines >= 3;
    const double tick_ns =
        has_range ? formats::watcher::kUsualLongestGapNs : formats::watcher::kLongestGapNs / 2.0;
    // A late tick gives a function the time of others, so the whole's time, which is measured, must show half
    // of the growth too.
    const Figure shown = {has_range ? whole.least : std::max(whole.most, whole.before), whole.after};
    const double unshown = shown.growth() * 2 < cpu.growth() ? std::max(cpu.growth(), 0.0) : 0;
    cpu.slack = std::max({cpu.slack, static_cast<uint64_t>(unshown), sampling_error(cpu, tick_ns)});
  }
  // The hooks' cost moves with the load on the processor, and is known to about a fifth.
  cpu.slack += change.tracer / 5;
}

}  // namespace

void ChangeSum::add(const Changes& more) {
  for (const FunctionChange& part : more) {
    const FunctionId id = functions_.intern(part.function);
    if (id == changes_.size()) changes_.push_back({.function = part.function});
    FunctionChange& sum = changes_[id];
    for (const auto member : {&Change::calls, &Change::library_calls, &Change::time, &Change::cpu})
      sum.*member = sum.*member + part.*member;
    sum.tracer += part.tracer;
    sum.cpu_is_sampled |= part.cpu_is_sampled;
  }
}

double machine_factor(const Changes& whole_run) {
  constexpr size_t kFewest = 3, kMost = 25;
  constexpr uint64_t kShortestNs = 50'000, kLongEnoughNs = 2'000'000;
  std::vector<Figure> hottest;
  for (const FunctionChange& change : whole_run)
    if (std::min(change.cpu.before, change.cpu.after) >= kShortestNs) hottest.push_back(change.cpu);
  std::ranges::sort(hottest, std::greater(), &Figure::before);
  std::vector<double> ratios;
  for (const Figure& cpu : hottest)
    if (ratios.size() < (cpu.before >= kLongEnoughNs ? kMost : kFewest))
      ratios.push_back(static_cast<double>(cpu.after) / static_cast<double>(cpu.before));
  if (ratios.size() < kFewest) return 1;
  std::ranges::sort(ratios);
  return ratios[(ratios.size() - 1) / 2];
}

void scale_old_cpu(Changes& changes, double factor) {
  // What took no longer than before has not grown, however much faster the rest has become.
  for (FunctionChange& change : changes)
    change.cpu.before = static_cast<uint64_t>(static_cast<double>(change.cpu.before) * std::max(factor, 1.0));
}

Learnt learn_noise(std::span<const Changes> baselines) {
  Learnt learnt = {baselines.back()};
  FunctionTable functions;
  std::vector<std::vector<const Change*>> history;
  std::vector<Change> wholes(baselines.size());
  for (size_t index = 0; index < baselines.size(); ++index)
    for (const FunctionChange& change : baselines[index]) {
      const FunctionId id = functions.intern(change.function);
      if (id == history.size()) history.emplace_back(baselines.size());
      history[id][index] = &change;
      wholes[index].add(change);
    }
  std::vector<const Change*> of_wholes;
  for (const Change& whole : wholes) of_wholes.push_back(&whole);
  learn(learnt.whole = wholes.back(), of_wholes);
  uint64_t by_chance = 0;  // Extra calls that lie within their own functions' ranges.
  for (FunctionChange& change : learnt.functions) {
    std::vector<const Change*>& others = history[functions.intern(change.function)];
    // That row is there only where it can be compared.
    if (change.function == standard_library()) std::erase(others, nullptr);
    learn(change, others);
    allow_for_estimates(change, learnt.whole.cpu, baselines.size());
    const Figure calls = change.all_calls();
    by_chance += std::min(calls.slack, calls.after - std::min(calls.after, calls.before));
  }
  learnt.whole.calls.slack = std::max(learnt.whole.calls.slack, by_chance);
  return learnt;
}

}  // namespace xraykit
