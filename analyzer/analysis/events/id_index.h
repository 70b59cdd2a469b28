#pragma once

#include <tsl/robin_map.h>

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "support/hash.h"

namespace xraykit {

// Numbers XRay ids from 0, in order of first appearance.
class IdIndex {
 public:
  uint32_t operator()(int32_t id) {
    const auto key = static_cast<uint32_t>(id);
    return key < small_.size() && small_[key] != 0 ? small_[key] - 1 : look_up_slowly(id);
  }

  // For an id that was seen. Several threads may ask at once.
  uint32_t at(int32_t id) const {
    const auto key = static_cast<uint32_t>(id);
    return (key < kSmallIds ? small_[key] : large_.at(key)) - 1;
  }

  std::span<const int32_t> ids() const { return ids_; }

 private:
  static constexpr uint32_t kSmallIds = 1U << 20;  // Those of shared libraries lie far above.

  [[gnu::noinline]] uint32_t look_up_slowly(int32_t id) {
    const auto key = static_cast<uint32_t>(id);
    if (key < kSmallIds && key >= small_.size()) small_.resize(std::bit_ceil(key + 1));
    uint32_t& number = key < kSmallIds ? small_[key] : large_[key];
    if (number == 0) {
      ids_.push_back(id);
      number = static_cast<uint32_t>(ids_.size());
    }
    return number - 1;
  }

  std::vector<uint32_t> small_;  // These two hold the number plus one.
  tsl::robin_map<uint64_t, uint32_t, IntegerHash> large_;
  std::vector<int32_t> ids_;
};

}  // namespace xraykit
