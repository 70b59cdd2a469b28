#include "runtime/recorder/latencies.h"

#include "runtime/recorder/ledger.h"
#include "runtime/recorder/paths.h"

namespace xraykit::runtime {
namespace {

constexpr uint32_t kRowOfShortBins = UINT32_MAX;  // In the index, in place of a bucket.

uint64_t bin_key(const Node& node, uint32_t bucket) { return path_key(path_key(0, node.site), bucket); }

// Latencies may take only 1/share of the recording, so that they never crowd out counts.
bool bins_take_less_than(uint64_t share) {
  return g_store.has_room(Block::Kind::kBins, g_store.limit() / share);
}

void start_bin(uint32_t offset, const Node& node, uint32_t bucket) {
  Bin& bin = g_store.at<Bin>(offset);
  bin.bucket = bucket;
  publish(bin.node, g_store.offset_of(&node));
}

[[gnu::noinline]] uint32_t add_bin(Thread& thread, const Node& node, uint32_t bucket) {
  if (!bins_take_less_than(8)) return 0;
  const TracerTime booked(thread, thread.top[-(thread.depth() != 0)]);
  LaneState& state = lane_of(thread);
  const uint32_t bin = g_store.take(state.bins, Block::Kind::kBins, state.offset(), sizeof(Bin));
  if (bin == 0) return 0;
  start_bin(bin, node, bucket);
  state.bin_index.put(bin_key(node, bucket), bin);
  return bin;
}

}  // namespace

void add_short_bins(Thread& thread, Node& node) {
  LaneState& state = lane_of(thread);
  if (const uint32_t* row = state.bin_index.find(bin_key(node, kRowOfShortBins))) {
    node.short_bins = *row;
    return;
  }
  const uint32_t row = bins_take_less_than(32)
                           ? g_store.add_block(Block::Kind::kBins, state.offset(), sizeof(Bin), kShortBuckets)
                           : 0;
  if (row == 0) return;
  for (uint32_t bucket = 0; bucket < kShortBuckets; ++bucket)
    start_bin(row + bucket * sizeof(Bin), node, bucket);
  state.bin_index.put(bin_key(node, kRowOfShortBins), row);
  node.short_bins = row;
}

void add_to_sparse_bin(Thread& thread, const Node& node, uint32_t bucket, uint64_t calls) {
  LaneState& state = lane_of(thread);
  const uint32_t* known = state.bin_index.find(bin_key(node, bucket));
  if (const uint32_t bin = known != nullptr ? *known : add_bin(thread, node, bucket))
    g_store.at<Bin>(bin).calls += calls;
  else
    ++state.lane->dropped_bins;
}

}  // namespace xraykit::runtime
