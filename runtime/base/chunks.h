#pragma once

#include "runtime/base/memory.h"

namespace xraykit::runtime {

// An array whose items never move, and that takes address space only as it fills: a test may have limited
// that.
template <typename T, size_t kChunkSize, size_t kMost>
class Chunks {
 public:
  // Call it Locked. False when memory has run out.
  bool make_room_for(size_t index) {
    T*& chunk = chunks_[index / kChunkSize];
    if (chunk == nullptr) publish(chunk, allocate<T>(kChunkSize));
    return chunk != nullptr;
  }

  T& operator[](size_t index) const { return chunks_[index / kChunkSize][index % kChunkSize]; }

 private:
  T* chunks_[(kMost + kChunkSize - 1) / kChunkSize];
};

}  // namespace xraykit::runtime
