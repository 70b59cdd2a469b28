// Each function's latency histogram, over all of one thread's paths to it. Only buckets in use take space,
// except for the short ones of a hot function, which lie in a row so that a hook need not search for them.
#pragma once

#include "formats/histogram.h"
#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

using formats::recording::Bin;

inline constexpr uint32_t kShortBuckets =
    224;  // Those below 2,048 clock ticks, which is under a microsecond.

void add_short_bins(Thread& thread, Node& node);
void add_to_sparse_bin(Thread& thread, const Node& node, uint32_t bucket, uint64_t calls);

inline void add_latency(Thread& thread, Node& node, uint64_t duration, uint64_t calls) {
  const uint32_t bucket = formats::bucket_of(duration);
  if (node.short_bins != 0 && bucket < kShortBuckets)
    (&g_store.at<Bin>(node.short_bins))[bucket].calls += calls;
  else if (calls == 1 && node.flags >> Node::kFlagBits == 0)
    node.flags |= (bucket + 1) << Node::kFlagBits;
  else
    add_to_sparse_bin(thread, node, bucket, calls);
}

}  // namespace xraykit::runtime
