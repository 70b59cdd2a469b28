#include "runtime/recorder/calibration.h"

#include <algorithm>

#include "runtime/core/modules.h"
#include "runtime/core/threads.h"
#include "runtime/recorder/latencies.h"
#include "runtime/recorder/probes.h"
#include "runtime/recorder/timing.h"

namespace xraykit::runtime {
namespace {

using formats::recording::Calibration;
using Probe = void (*)(unsigned);

constexpr uint32_t kUntimedCalls = 250, kTimedCalls = 96, kSampledCalls = 768;
constexpr uint8_t kSamplePeriod = 24;

Thread* g_thread;
bool g_busy;

// In 1/256 ticks a call.
[[gnu::noinline]] int64_t time_calls(Probe probe, uint32_t calls) {
  const uint64_t start = g_clock.now();
  probe(calls);
  return static_cast<int64_t>((g_clock.now() - start) * Calibration::kScale / calls);
}

uint32_t not_negative(int64_t cost) {
  return static_cast<uint32_t>(std::clamp<int64_t>(cost, 0, UINT32_MAX));
}

void set_period(Node& node, uint8_t period, uint8_t skip) {
  node.period = lane_of(*g_thread).fixed_period = period;
  node.skip(skip);
}

// The cheapest of a few rounds, the first of which warms the caches.
int64_t best_time(Probe probe, Node& node, uint8_t skip, uint32_t calls) {
  int64_t best = INT64_MAX;
  for (int round = 0; round < 2; ++round) {
    set_period(node, 1, skip);
    node.exact_ticks = node.exact_calls = 0;
    best = std::min(best, time_calls(probe, calls));
  }
  return best;
}

Calibration measure(Probe probe, Node& node) {
  Calibration cost = {};
  if ((node.flags & Node::kHot) == 0) add_short_bins(*g_thread, node);
  node.flags |= Node::kHot;
  const int64_t plain = best_time(xraykit_probe_plain, node, 0, kUntimedCalls);
  cost.untimed = not_negative(best_time(probe, node, kUntimedCalls, kUntimedCalls) - plain);
  cost.timed = not_negative(best_time(probe, node, 0, kTimedCalls) - plain);
  // Part of an empty call's own time falls between the two clock reads as well.
  cost.timed_inside =
      not_negative(static_cast<int64_t>(node.exact_ticks * Calibration::kScale / kTimedCalls) - plain / 2);

  set_period(node, kSamplePeriod, 0);
  node.sampled_ticks = node.sampled_weight = node.sampled_calls = 0;
  const int64_t extra = time_calls(probe, kSampledCalls) - plain - cost.untimed;
  cost.sampled = not_negative(
      extra * kSampledCalls / static_cast<int64_t>(std::max<uint64_t>(node.sampled_calls, 1)) + cost.untimed);
  cost.sampled_inside = not_negative(static_cast<int64_t>(node.sampled_ticks * Calibration::kScale /
                                                          std::max<uint64_t>(node.sampled_weight, 1)) -
                                     plain / 2);
  return cost;
}

// Real programs use more paths than the nearest cache holds.
uint32_t measure_among_many(Probe tree, const Calibration& alone) {
  constexpr unsigned kDepth = 10;
  constexpr int64_t kCalls = (1 << kDepth) - 1;
  LaneState& state = lane_of(*g_thread);
  state.fixed_period = kLongestPeriod;
  const auto time_tree = [&](Probe probe) {
    probe(kDepth);
    probe(kDepth);
    const uint64_t samples = state.timed_calls, start = g_clock.now();
    probe(kDepth);
    const uint64_t ticks = g_clock.now() - start;
    return static_cast<int64_t>(ticks * Calibration::kScale - (state.timed_calls - samples) * alone.sampled);
  };
  return not_negative((time_tree(tree) - time_tree(xraykit_probe_tree_plain)) / kCalls);
}

void run_probes(const Thread& thread) {
  Header& header = g_store.header();
  const bool has_sleds = (header.flags & Header::kHasSleds) != 0;
  const Probe probe = has_sleds ? xraykit_probe_with_sleds : xraykit_probe_with_hooks;
  // Whatever stack this is, a fiber's even, it holds still for now.
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  g_thread->stack = {here - (16 << 10), here};
  g_thread->tid = thread.tid;
  g_thread->sink = nullptr;  // Joins afresh, on this stack.
  --g_thread->epoch;
  g_thread->fast_tick = Thread::kNoFastPath;
  time_calls(probe, 1);
  if (g_thread->sink == nullptr || g_thread->frames[1].node == 0) return;
  Calibration cost = measure(probe, node_at(g_thread->frames[1].node));
  // Its paths take time and room that a short test, or a small recording, should not have to give.
  constexpr uint64_t kRoomy = 16 << 20;
  if (header.calibration_count != 0 && g_store.limit() >= kRoomy)
    cost.untimed_among_many =
        measure_among_many(has_sleds ? xraykit_probe_tree_with_sleds : xraykit_probe_tree_with_hooks, cost);
  header.calibrations[header.calibration_count % Header::kCalibrations] = cost;
  publish(header.calibration_count, header.calibration_count + 1);
}

}  // namespace

void calibrate(Thread& thread) {
  if (current_thread() != &thread || __atomic_exchange_n(&g_busy, true, __ATOMIC_ACQUIRE)) return;
  const TracerTime booked(thread, thread.top);
  if (g_thread == nullptr) g_thread = add_shadow_thread(thread);
  if (g_thread != nullptr) {
    g_thread->handle = 0;  // So that nothing meant for a real thread finds it.
    set_current_thread(g_thread);
    run_probes(thread);
    set_current_thread(&thread);
  }
  publish(g_busy, false);
}

bool is_calibration_thread(const Thread& thread) { return &thread == g_thread; }

void forget_calibration_thread() {
  g_thread = nullptr;
  g_busy = false;
}

}  // namespace xraykit::runtime
