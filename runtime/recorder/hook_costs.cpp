#include "runtime/recorder/hook_costs.h"

#include <algorithm>
#include <utility>

#include "runtime/core/gate.h"
#include "runtime/recorder/latencies.h"
#include "runtime/recorder/paths.h"
#include "runtime/recorder/stubs.h"

namespace xraykit::runtime {
namespace {

using formats::recording::HookCosts;

// Enough calls that the two clock reads around a round do not matter, and few enough for some 10 us in all.
constexpr uint32_t kRounds = 3, kTimedCalls = 64, kStubCalls = 192;

HookCosts g_costs;

StubProbes g_probes;
const Module* g_probed;  // The probes lie among its stubs.
uint32_t g_probed_load;
uint64_t g_measurements;
struct {
  uint64_t plain, cheap, bare;
} g_sums;

// In 1/256 ticks a call, from the best round: the first warms the caches, and any may be interrupted.
template <typename Probe>
uint64_t time_calls(uint32_t calls, Probe probe) {
  uint64_t best = UINT64_MAX;
  for (uint32_t round = 0; round < kRounds; ++round) {
    const uint64_t start = g_clock.now();
    for (uint32_t call = 0; call < calls; ++call) probe();
    best = std::min(best, g_clock.now() - start);
  }
  return best * HookCosts::kScale / calls;
}

uint32_t cost_over(uint64_t cost, uint64_t plain) {
  return static_cast<uint32_t>(std::min<uint64_t>(cost - std::min(cost, plain), UINT32_MAX));
}

// The first calls or stubs in a loop partly hide behind its own. Further ones have nowhere to hide, and
// neither do those of a program that keeps the processor busy.
uint32_t further_cost(void (*const (&chains)[2])()) {
  return cost_over(time_calls(kStubCalls, chains[1]), time_calls(kStubCalls, chains[0])) / StubProbes::kCalls;
}

// An empty function that calls the two hooks, and the key that the first of them reports.
#if defined(__x86_64__)
asm(R"(
.pushsection .text
xraykit_empty_function:
  .cfi_startproc
  call *%rdi
xraykit_empty_function_key:
  call *%rsi
  ret
  .cfi_endproc
.popsection
)");
extern "C" [[gnu::visibility("hidden")]] void xraykit_empty_function(void (*enter)(), void (*leave)());
extern "C" [[gnu::visibility("hidden")]] const char xraykit_empty_function_key[];
#else
const char xraykit_empty_function_key[1] = {};

[[gnu::noinline]] void xraykit_empty_function(void (*enter)(), void (*leave)()) {
  for (void (*hook)() : {enter, leave})
    reinterpret_cast<void (*)(const void*, void*)>(hook)(xraykit_empty_function_key,
                                                         __builtin_frame_address(0));
  compiler_barrier();
}
#endif

[[gnu::noinline]] void do_nothing() { asm volatile(""); }

template <uint32_t kCalls>
void call_plainly() {
  do_nothing();
  if constexpr (kCalls > 1) call_plainly<kCalls - 1>();
  compiler_barrier();
}

constexpr void (*kPlainCalls[2])() = {call_plainly<StubProbes::kCalls>, call_plainly<2 * StubProbes::kCalls>};

// Gives the empty function a node that readers do not see.
Node* prepare_path() {
  const Gate gate(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));
  Thread* thread = gate.thread();
  const uint32_t offset = thread != nullptr && thread->depth() == 0 ? add_unlisted_node(*thread, 0) : 0;
  const uint64_t path =
      offset != 0 ? path_key(thread->top->context, reinterpret_cast<uintptr_t>(xraykit_empty_function_key))
                  : 0;
  if (path == 0 || !thread->paths.put(path, {offset})) return nullptr;
  node_at(offset).context = path;
  node_at(offset).calls = UINT32_MAX;
  add_short_bins(*thread, node_at(offset));
  return &node_at(offset);
}

}  // namespace

void measure_timed_cost(const Trampolines& hooks) {
  const SignalsHeld held;
  const Node* node = prepare_path();
  if (node == nullptr) return;
  uint64_t& shortest_span = lane_of(*current_thread()).lane->shortest_span;
  const uint64_t usual_shortest_span = std::exchange(shortest_span, UINT64_MAX);
  const uint64_t cost = time_calls(kTimedCalls, [&] { xraykit_empty_function(hooks.fentry, hooks.freturn); });
  shortest_span = usual_shortest_span;
  g_costs.plain = further_cost(kPlainCalls);
  g_costs.timed = cost_over(cost, g_costs.plain);
  store_hook_costs();
}

void prepare_stub_probes(Module& module) {
  if (g_probed != nullptr && g_probed->copy != nullptr && g_probed->load == g_probed_load) return;
  g_probes = make_stub_probes(module);
  g_probed = &module;
  g_probed_load = module.load;
  measure_stub_costs();
}

void measure_stub_costs() {
  if (observe(g_probed) == nullptr) return;
  const Locked locked;
  if (g_probes.cheap[0] == nullptr || g_probed->copy == nullptr || g_probed->load != g_probed_load) return;
  static Thread scratch;
  static Frame frames[3];
  static Counter counter;
  static formats::recording::RecentCalls recent;
  frames[0].slot = UINTPTR_MAX;
  counter = {};  // So that it never calls for a sample.
  scratch = {.gate = Thread::kGateOpen, .top = frames, .last = frames + 1, .recent = &recent};
  scratch.counters = scratch.bare_counters = &counter;
  Thread*& current =
      *reinterpret_cast<Thread**>(thread_pointer() + static_cast<uintptr_t>(g_thread_key.offset));
  Thread* const real = std::exchange(current, &scratch);
  // The processor's speed changes with its neighbours' load, for the program as for the probes.
  ++g_measurements;
  const auto take_mean = [](uint32_t& mean, uint64_t& sum, uint64_t cost) {
    mean = static_cast<uint32_t>((sum += cost) / g_measurements);
  };
  take_mean(g_costs.plain, g_sums.plain, further_cost(kPlainCalls));
  take_mean(g_costs.cheap, g_sums.cheap, further_cost(g_probes.cheap));
  take_mean(g_costs.bare, g_sums.bare, further_cost(g_probes.bare));
  current = real;
  store_hook_costs();
}

void store_hook_costs() { g_store.header().costs = g_costs; }

}  // namespace xraykit::runtime
