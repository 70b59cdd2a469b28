#pragma once

#include <algorithm>
#include <cstdint>
#include <set>

namespace xraykit {

// Viewers need ids that are not zero, and would draw two threads with one id over each other.
class UniqueIds {
 public:
  uint32_t take(uint32_t wanted) {
    uint32_t id = std::max(wanted, 1U);
    while (!taken_.insert(id).second) id = spare_++;
    return id;
  }

 private:
  std::set<uint32_t> taken_;
  uint32_t spare_ = 1U << 30;  // Above any id that Linux gives.
};

}  // namespace xraykit
