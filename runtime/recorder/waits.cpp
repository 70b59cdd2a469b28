#include "runtime/recorder/waits.h"

#include "runtime/recorder/ledger.h"

namespace xraykit::runtime {
namespace {

// Once they are many, a short wait only makes a recent one of its kind longer. The sums stay right.
bool add_to_recent(const Supply& supply, const Wait& wait) {
  constexpr uint32_t kRecent = 16;
  const uint32_t first = supply.end - supply.block_size;
  for (uint32_t at = supply.next, tried = 0; at != first && tried < kRecent; ++tried) {
    Wait& known = g_store.at<Wait>(at -= sizeof(Wait));
    if (known.node != wait.node || known.kind != wait.kind) continue;
    known.duration += wait.duration;
    known.waited += wait.waited;
    return true;
  }
  return false;
}

}  // namespace

void add_wait(Thread& thread, const Wait& wait) {
  LaneState& state = lane_of(thread);
  const uint64_t share = g_store.limit() / 32;
  const bool is_long = wait.duration > 10 * g_long_stretch;
  if (!g_store.has_room(Block::Kind::kWaits, is_long ? share : share / 2) && add_to_recent(state.waits, wait))
    return;
  const uint32_t offset = g_store.has_room(Block::Kind::kWaits, share)
                              ? g_store.take(state.waits, Block::Kind::kWaits, state.offset(), sizeof(Wait))
                              : 0;
  if (offset == 0) {
    __atomic_add_fetch(&g_store.header().dropped_waits, 1, __ATOMIC_RELAXED);
    return;
  }
  Wait& stored = g_store.at<Wait>(offset);
  stored = {.start = wait.start, .waited = wait.waited, .node = wait.node, .kind = wait.kind};
  publish(stored.duration, wait.duration);
}

}  // namespace xraykit::runtime
