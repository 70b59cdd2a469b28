#include "runtime/recorder/timeline.h"

#include <algorithm>

#include "runtime/core/options.h"
#include "runtime/recorder/ledger.h"

namespace xraykit::runtime {
namespace {

constexpr uint32_t kFirstBlockSpans = 16, kLargestBlockSpans = 1024;
// A short test keeps a few thousand calls, and a long one earns room as it runs.
constexpr uint64_t kSpansAtFirst = 4096, kSpansPerMillisecond = 64;

bool g_at_once;
uint64_t g_millisecond;

void move_to(TimelineCursor& cursor, SpanBlock* block) {
  cursor.block = block;
  cursor.next = block->spans;
  cursor.end = block->spans + block->size;
}

bool add_block(LaneState& state) {
  TimelineCursor& cursor = state.timeline;
  const uint64_t budget = std::min(g_options.timeline_spans * sizeof(Span), g_store.limit() / 4);
  const uint64_t earned = kSpansAtFirst + g_clock.now() / g_millisecond * kSpansPerMillisecond;
  // A thread that comes late still gets a little.
  const bool is_small = cursor.capacity < 4 * kFirstBlockSpans;
  if (!g_store.has_room(Block::Kind::kSpans, is_small ? budget + budget / 4 : budget)) return false;
  if (!g_at_once && cursor.capacity >= earned) return false;
  const uint32_t spans = std::clamp(cursor.capacity, kFirstBlockSpans, kLargestBlockSpans);
  const uint32_t offset = g_store.add_block(Block::Kind::kSpans, state.offset(), sizeof(Span), spans);
  SpanBlock* block = offset != 0 ? allocate<SpanBlock>() : nullptr;
  if (block == nullptr) return false;
  *block = {&g_store.at<Span>(offset), spans, nullptr};
  (cursor.block != nullptr ? cursor.block->next : cursor.first_block) = block;
  cursor.capacity += spans;
  move_to(cursor, block);
  return true;
}

// Of an even sample, which needs little of a stack that may be a fiber's.
uint64_t median_duration(const TimelineCursor& cursor) {
  constexpr uint32_t kSamples = 31;
  uint64_t sorted[kSamples] = {};
  uint32_t count = 0, index = 0;
  const uint32_t stride = std::max(cursor.capacity / kSamples, 1U) | 1;
  for (const SpanBlock* block = cursor.first_block; block != nullptr; block = block->next) {
    for (; index < block->size && count < kSamples; index += stride) {
      const uint64_t duration = block->spans[index].duration;
      uint32_t place = count++;
      for (; place > 0 && sorted[place - 1] > duration; --place) sorted[place] = sorted[place - 1];
      sorted[place] = duration;
    }
    index -= std::min(index, block->size);
  }
  return sorted[count / 2];
}

[[gnu::noinline]] void advance(Thread& thread) {
  const TracerTime booked(thread, thread.top[-(thread.depth() != 0)]);
  const SignalsHeld held;
  LaneState& state = lane_of(thread);
  TimelineCursor& cursor = state.timeline;
  if (cursor.block != nullptr && cursor.block->next != nullptr) return move_to(cursor, cursor.block->next);
  if (add_block(state)) return;
  if (cursor.capacity == 0) {
    state.lane->shortest_span = UINT64_MAX;
    return;
  }
  state.lane->shortest_span = std::max(state.lane->shortest_span, median_duration(cursor) + 1);
  move_to(cursor, cursor.first_block);
}

}  // namespace

void start_timelines(bool at_once) {
  g_at_once = at_once;
  g_millisecond = g_clock.ticks_in(1'000'000);
}

void add_span(Thread& thread, uint64_t start, uint64_t duration) {
  LaneState& state = lane_of(thread);
  TimelineCursor& cursor = state.timeline;
  while (duration >= state.lane->shortest_span) {
    if (cursor.next == cursor.end) {
      advance(thread);
      continue;
    }
    Span& span = *cursor.next++;
    if (span.duration >= state.lane->shortest_span) continue;
    span.duration = 0;
    compiler_barrier();
    span.start = start;
    span.node = thread.top->node;
    span.tid = thread.tid;
    return publish(span.duration, duration);
  }
}

}  // namespace xraykit::runtime
