// Hands out the space of one recording.
#pragma once

#include "formats/recording.h"
#include "runtime/base/growing_file.h"

namespace xraykit::runtime {

using formats::recording::Block;
using formats::recording::Header;

// Where a lane takes its next record of one kind from.
struct Pool {
  uint32_t next, end, block_size;
};

class Store {
 public:
  // Once `file` has been created. False if it has no room even for the header.
  bool start();
  void forget() { header_ = nullptr; }
  bool is_open() const { return header_ != nullptr; }

  Header& header() const { return *header_; }
  void set_flag(uint32_t flag) const { __atomic_or_fetch(&header_->flags, flag, __ATOMIC_RELAXED); }

  template <typename Record>
  Record& at(uint32_t offset) const {
    return *reinterpret_cast<Record*>(file.base() + offset);
  }
  uint32_t offset_of(const void* record) const {
    return static_cast<uint32_t>(static_cast<const char*>(record) - file.base());
  }

  // Each returns an offset, or zero when there is no room. For a block, it is that of its contents.
  uint32_t add_block(Block::Kind kind, uint32_t owner, uint64_t size);
  uint32_t add_text(Block::Kind kind, uint32_t owner, std::string_view text, std::string_view more = {});
  uint32_t take(Pool& pool, Block::Kind kind, uint32_t owner, uint32_t size) {
    if (pool.next + size > pool.end && !refill(pool, kind, owner, size)) return 0;
    pool.next += size;
    return pool.next - size;
  }

  uint64_t bytes_of(Block::Kind kind) const { return bytes_[static_cast<size_t>(kind)]; }
  uint64_t limit() const { return file.limit(); }

  GrowingFile file;

 private:
  bool refill(Pool& pool, Block::Kind kind, uint32_t owner, uint32_t size);

  Header* header_ = nullptr;
  uint64_t bytes_[static_cast<size_t>(Block::Kind::kMark) + 1] = {};
};

// There is one recording at a time.
extern Store g_store;

}  // namespace xraykit::runtime
