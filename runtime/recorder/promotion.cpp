#include "runtime/recorder/promotion.h"

#include <algorithm>
#include <utility>

#include "runtime/core/modules.h"
#include "runtime/core/options.h"
#include "runtime/recorder/hook_costs.h"
#include "runtime/recorder/ledger.h"
#include "runtime/recorder/sites.h"
#include "runtime/recorder/standard_library.h"
#include "runtime/recorder/stubs.h"

namespace xraykit::runtime {
namespace {

// Timing a call costs some 25 ns (`scripts/bench call_cost`), so from 5 us on it adds under 0.5%.
constexpr uint64_t kShortCallNs = 5'000;
// Each short call adds one to a function's heat, and each long one takes this off. So a function heats up
// only if over four in five of its calls are short.
constexpr uint32_t kHeatOfALongCall = 4;
// A library function that is no longer than a few dozen calls is not worth a frame. One that may be longer
// keeps it, so that its time is its own.
constexpr uint64_t kTinyCallNs = 250;
constexpr uint32_t kTinyCallsToProve = 12;  // In a row, more or less: see weigh_length.

uint64_t g_short_call, g_tiny_call;
uint32_t g_seen_loads;

Module& module_of(const Function& function) { return *g_modules.all[Site::module(function.site)]; }

const Frame& innermost_placed(const Thread& thread) {
  const Frame* frame = thread.top;
  while (!frame->has(Frame::kPlaced)) --frame;
  return *frame;
}

bool give_bare_stub(Function& function) {
  Module& module = module_of(function);
  const uint64_t key = key_of_site(function.site);
  const uintptr_t end = end_of_standard_function(module, key);
  if (end == 0 || !install_bare_stub(module, key, end, function.index)) return false;
  g_store.at<formats::recording::CountedFunction>(function.record).flags |=
      formats::recording::CountedFunction::kBare;
  publish(function.tier, Tier::kBare);
  return true;
}

bool give_cheap_stub(Function& function) {
  const uint64_t key = key_of_site(function.site);
  function.is_standard = end_of_standard_function(module_of(function), key) != 0;
  if (!install_cheap_stub(module_of(function), key, function.index, !function.is_standard)) return false;
  publish(function.tier, Tier::kCheap);
  return true;
}

[[gnu::noinline]] void promote(Thread& thread, Function& function, Tier from) {
  const TracerTime booked(thread, innermost_placed(thread));
  const Locked locked;
  if (function.tier != from || function.is_settled) return;
  function.heat = 0;
  function.load = module_of(function).load;
  // Without ticks, nothing would say where the time of the calls goes.
  const bool can_count = !g_under_valgrind && g_ticks.start() && make_countable(function);
  const bool is_bare = can_count && function.tiny_calls >= kTinyCallsToProve && give_bare_stub(function);
  const bool is_cheap = can_count && !is_bare && from == Tier::kTimed && give_cheap_stub(function);
  function.is_settled = !is_cheap || function.tiny_calls >= kTinyCallsToProve;
  if (is_bare || is_cheap) prepare_stub_probes(module_of(function));
}

// In a program that calls many different functions, a timed call misses the caches and costs several times as
// much. So there a quarter of the calls will do.
uint64_t calls_to_prove() {
  constexpr uint32_t kManyFunctions = 128;
  return index_limit() < kManyFunctions ? g_options.timed_calls : (g_options.timed_calls + 3) / 4;
}

// Take a function that is called 600 times for 3 us each. Sampled, its 2 ms would get a tick or two, or none,
// and timing it costs under 1%. So one whose calls are not tiny stays timed until it has run for several
// ticks.
bool is_worth_timing_on(const Node& node) {
  constexpr uint64_t kTicksToBeSeen = 4;
  if (node.self <= node.calls * g_tiny_call + node.tracer + node.off_cpu || !g_ticks.start()) return false;
  const uint64_t short_calls_to_be_seen = kTicksToBeSeen * g_ticks.longest_gap_ns / kShortCallNs;
  return node.self < short_calls_to_be_seen * g_short_call;
}

// A framework registers each test from a function of its own, and so reaches the same few helpers on
// thousands of paths. To store and report a new path costs as much as timing a few dozen calls.
uint32_t heat_of_short_call(const Node* timed) {
  constexpr uint32_t kHeatOfANewPath = 32;
  const bool is_outside_cases = g_process.expects_cases && g_process.test_case == 0;
  return is_outside_cases && timed != nullptr && timed->calls == 1 ? kHeatOfANewPath : 1;
}

// One long call undoes the proof of several tiny ones.
void weigh_length(Function& function, uint64_t duration) {
  function.tiny_calls = duration <= g_tiny_call ? std::min(function.tiny_calls + 1, kTinyCallsToProve)
                                                : function.tiny_calls / 2;
}

}  // namespace

void start_promotions() {
  g_short_call = g_clock.ticks_in(kShortCallNs);
  g_tiny_call = g_clock.ticks_in(kTinyCallNs);
}

// Threads race for the heat, which may only delay a promotion.
bool weigh_call(Thread& thread, Function& function, const Node* timed, uint64_t duration) {
  if (function.tier != Tier::kTimed) return true;
  if (function.is_settled) return false;
  if (timed != nullptr) weigh_length(function, duration);
  if (duration > g_short_call)
    function.heat -= std::min(function.heat, kHeatOfALongCall);
  else if ((function.heat += heat_of_short_call(timed)) >= calls_to_prove() &&
           Site::module(function.site) < Modules::kMost && (timed == nullptr || !is_worth_timing_on(*timed)))
    promote(thread, function, Tier::kTimed);
  return true;
}

void weigh_sample(Thread& thread, Function& function, uint64_t duration) {
  if (function.tier != Tier::kCheap || function.is_settled) return;
  weigh_length(function, duration);
  if (function.tiny_calls >= kTinyCallsToProve) promote(thread, function, Tier::kCheap);
}

void demote_reloaded_functions() {
  if (observe(g_seen_loads) == g_modules.loads) return;
  const Locked locked;
  for (uint32_t index = 1; index < index_limit(); ++index) {
    Function& function = function_with_index(index);
    if (function.tier == Tier::kTimed || function.load == module_of(function).load) continue;
    function.tier = Tier::kTimed;
    function.heat = 0;
    function.is_settled = false;
  }
  publish(g_seen_loads, g_modules.loads);
}

}  // namespace xraykit::runtime
