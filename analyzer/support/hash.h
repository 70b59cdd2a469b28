#pragma once

#include <cstddef>
#include <cstdint>

namespace xraykit {

// std::hash leaves integers as they are, which a table of power-of-two size cannot bear for offsets,
// addresses or packed pairs.
struct IntegerHash {
  size_t operator()(uint64_t key) const { return (key ^ key >> 29) * 0x9e3779b97f4a7c15 >> 32; }
};

}  // namespace xraykit
