#include "model/histogram.h"

#include <algorithm>

#include "formats/histogram.h"

namespace xraykit {

void Histogram::add(uint64_t duration, uint64_t calls) { add_to_bucket(formats::bucket_of(duration), calls); }

Histogram& Histogram::operator+=(const Histogram& other) {
  if (bins_.empty()) return *this = other;
  auto bin = bins_.begin();
  for (const Bin& more : other.bins_) {
    bin = std::ranges::find_if(bin, bins_.end(), [&](const Bin& ours) { return ours.bucket >= more.bucket; });
    if (bin != bins_.end() && bin->bucket == more.bucket)
      bin->calls += more.calls;
    else
      bin = bins_.insert(bin, more);
  }
  return *this;
}

void Histogram::add_to_bucket(uint32_t bucket, uint64_t calls) {
  if (calls == 0) return;
  const auto bin = std::ranges::lower_bound(bins_, bucket, {}, &Bin::bucket);
  if (bin != bins_.end() && bin->bucket == bucket)
    bin->calls += calls;
  else
    bins_.insert(bin, {bucket, calls});
}

uint64_t Histogram::percentile(unsigned percent) const {
  uint64_t calls = 0;
  for (const Bin& bin : bins_) calls += bin.calls;
  uint64_t rank = calls / 100 * percent + calls % 100 * percent / 100;
  for (const Bin& bin : bins_) {
    if (rank < bin.calls || &bin == &bins_.back()) return formats::bucket_midpoint(bin.bucket);
    rank -= bin.calls;
  }
  return 0;
}

}  // namespace xraykit
