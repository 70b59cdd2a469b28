// Latency buckets: exact below 64, then 32 to each power of two, so a midpoint is within 1.6%.
#pragma once

#include <cstdint>

namespace xraykit::formats {

inline constexpr unsigned kBucketBits = 5;
inline constexpr uint32_t kBucketCount = (64 - kBucketBits + 1) << kBucketBits;

constexpr uint32_t bucket_of(uint64_t duration) {
  const auto shift = static_cast<unsigned>(63 - __builtin_clzll(duration | 1U << kBucketBits)) - kBucketBits;
  return (shift << kBucketBits) + static_cast<uint32_t>(duration >> shift);
}

constexpr uint64_t bucket_midpoint(uint32_t bucket) {
  if (bucket < 2U << kBucketBits) return bucket;
  const unsigned shift = (bucket >> kBucketBits) - 1;
  return (uint64_t{bucket - (shift << kBucketBits)} << shift) + (uint64_t{1} << (shift - 1));
}

}  // namespace xraykit::formats
