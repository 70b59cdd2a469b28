#include "runtime/recorder/counters.h"

#include <algorithm>
#include <utility>

namespace xraykit::runtime {
namespace {

using formats::recording::CountedFunction;

constexpr uint64_t kStepsInCounter = uint64_t{1} << (64 - Counter::kCallBits);
// One call in so many is sampled, on average. The gap grows with the count, so the samples of any function
// cost little and still describe it well. At the shortest gap, a 25 ns sample adds 0.4 ns to each call.
constexpr uint64_t kShortestGap = 64, kLongestGap = kStepsInCounter / 2;

bool g_has_shared_calls;

void set_gap(Counter& counter, uint64_t calls) {
  counter.word = counter.calls() | (kStepsInCounter - calls) << Counter::kCallBits;
}

uint64_t calls_in(const CounterArrays& counters, uint32_t index) {
  uint64_t calls = 0;
  for (uint32_t i = 0; CounterArrays::kFirstSize << i <= counters.size; ++i)
    if (counters.arrays[i] != nullptr && index < CounterArrays::kFirstSize << i)
      calls += counters.arrays[i][index].calls();
  return calls;
}

char* put_leb128(char* out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) *out++ = static_cast<char>(number | 0x80);
  *out++ = static_cast<char>(number);
  return out;
}

// `gain(index)` gives a function's calls since the last tally, and takes note that they are in one now.
template <typename Gain>
void write_tally(uint32_t owner, uint64_t site, uint32_t limit, Gain gain) {
  constexpr size_t kLongestNumber = 10;
  static char* text;
  static size_t capacity;
  const Locked locked;
  if (const size_t needed = 2 * kLongestNumber * (size_t{limit} + 1); capacity < needed) {
    release(text, capacity);
    text = allocate<char>(2 * needed);
    capacity = text != nullptr ? 2 * needed : 0;
    if (text == nullptr) return g_store.set_flag(Header::kCasesMixed);
  }
  char* const pairs = put_leb128(text, site);
  char* end = pairs;
  for (uint32_t index = 1, previous = 0; index < limit; ++index)
    if (const uint64_t calls = gain(index))
      end = put_leb128(put_leb128(end, index - std::exchange(previous, index)), calls);
  if (end == pairs) return;
  // Functions come first: without a record, their calls would be lost, and not only misplaced.
  const auto size = static_cast<size_t>(end - text);
  if (g_store.header().used + size > g_store.limit() - g_store.limit() / 32 ||
      g_store.add_text(Block::Kind::kTally, owner, {text, size}) == 0)
    g_store.set_flag(Header::kCasesMixed);
}

}  // namespace

// The old arrays stay as they are, because an interrupted stub may be about to add to one.
bool fit_counters(Thread& thread) {
  LaneState& state = lane_of(thread);
  CounterArrays& counters = state.counters;
  const uint32_t limit = index_limit();
  if (limit == 1 || limit <= counters.size) return true;
  if (!g_store.has_room(Block::Kind::kCounters, g_store.limit() / 4)) return false;
  uint32_t doublings = 0;
  while (CounterArrays::kFirstSize << doublings < limit) ++doublings;
  const uint32_t size = CounterArrays::kFirstSize << doublings;
  const uint32_t offset = g_store.add_block(Block::Kind::kCounters, state.offset(), sizeof(Counter), size);
  auto* notes = offset != 0 ? allocate<CounterArrays::Notes>(size) : nullptr;
  if (notes == nullptr) return false;
  const SignalsHeld held;
  __builtin_memcpy(notes, counters.notes, counters.size * sizeof *notes);
  release(counters.notes, counters.size);
  counters.notes = notes;
  counters.size = size;
  thread.counters = counters.arrays[doublings] = &g_store.at<Counter>(offset);
  for (uint32_t index = 0; index < size; ++index) set_gap(thread.counters[index], kShortestGap);
  sample_first_calls(thread);
  return true;
}

Counted count_call(Thread* thread, Function& function) {
  if (!make_countable(function)) {
    __atomic_add_fetch(&g_store.header().lost_calls, 1, __ATOMIC_RELAXED);
    return Counted::kLost;
  }
  if (thread == nullptr || (function.index >= lane_of(*thread).counters.size && !fit_counters(*thread))) {
    if (!g_has_shared_calls) g_has_shared_calls = true;
    __atomic_add_fetch(&g_store.at<CountedFunction>(function.record).shared_calls, 1, __ATOMIC_RELAXED);
    return Counted::kYes;
  }
  uint64_t& word = thread->counters[function.index].word;
  if (function.tier != Tier::kBare)
    return __builtin_add_overflow(word, kOneCall, &word) ? Counted::kToSample : Counted::kYes;
  __atomic_add_fetch(&word, 1, __ATOMIC_RELAXED);  // Its stub heeds no gate, so a signal handler may add too.
  return Counted::kYes;
}

uint64_t take_sampled_calls(Thread& thread, uint32_t index) {
  CounterArrays& counters = lane_of(thread).counters;
  if (index >= counters.size) return 1;
  const uint64_t calls = calls_in(counters, index);
  return std::max<uint64_t>(calls - std::exchange(counters.notes[index].sampled_at, calls), 1);
}

void plan_next_sample(Thread& thread, uint32_t index, bool at_once) {
  LaneState& state = lane_of(thread);
  if (index >= state.counters.size) return;
  const uint64_t mean = std::clamp(state.counters.notes[index].sampled_at / 6, kShortestGap, kLongestGap);
  state.random = state.random * 6364136223846793005 + 1442695040888963407;
  set_gap(thread.counters[index], at_once ? 1 : 1 + ((state.random >> 32) * (2 * mean) >> 32));
}

void sample_first_calls(Thread& thread) {
  CounterArrays& counters = lane_of(thread).counters;
  if (lane_of(thread).ledger.has_ticked) return;
  for (uint32_t index = 1; index < std::min(counters.size, index_limit()); ++index) {
    if (function_with_index(index).tier != Tier::kCheap) continue;
    counters.notes[index].sampled_at = calls_in(counters, index);
    set_gap(thread.counters[index], 1);
  }
}

void tally_lane(Thread& thread, uint64_t site) {
  CounterArrays& counters = lane_of(thread).counters;
  if (counters.size == 0) return;
  write_tally(lane_of(thread).offset(), site, std::min(counters.size, index_limit()), [&](uint32_t index) {
    const uint64_t calls = calls_in(counters, index);
    counters.notes[index].sampled_at = calls;
    return calls - std::exchange(counters.notes[index].tallied, calls);
  });
}

void tally_shared_counters(uint64_t site) {
  if (!g_has_shared_calls) return;
  write_tally(0, site, index_limit(), [](uint32_t index) -> uint64_t {
    Function& function = function_with_index(index);
    if (function.written_generation != g_process.generation) return 0;
    const uint64_t calls = observe(g_store.at<CountedFunction>(function.record).shared_calls);
    return calls - std::exchange(function.tallied_shared_calls, calls);
  });
}

}  // namespace xraykit::runtime
