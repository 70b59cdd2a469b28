// Hands out the space of one recording. The file grows by blocks, each for one thread's records of one kind,
// so a thread fills its block with no lock. Nothing is freed or moved, and each kind may take only a share of
// the file.
#pragma once

#include "formats/recording.h"
#include "runtime/base/growing_file.h"
#include "runtime/base/lock.h"
#include "runtime/core/process.h"

namespace xraykit::runtime {

using formats::recording::Block;
using formats::recording::Header;

// Where the next record of one kind is taken from.
struct Supply {
  uint32_t next, end, block_size;
};

class Store {
 public:
  // Once `file` has been created. False if it has no room even for the header.
  bool start();
  void forget() { header_ = nullptr; }
  bool is_open() const { return header_ != nullptr; }

  Header& header() const { return *header_; }
  void set_flag(uint32_t flag) const {
    if ((header_->flags & flag) == 0) __atomic_or_fetch(&header_->flags, flag, __ATOMIC_RELAXED);
  }

  template <typename Record>
  Record& at(uint32_t offset) const {
    return *reinterpret_cast<Record*>(file.base() + offset);
  }
  uint32_t offset_of(const void* record) const {
    return static_cast<uint32_t>(static_cast<const char*>(record) - file.base());
  }

  // Each returns an offset, or zero when there is no room. For a block, it is that of its first record.
  uint32_t add_block(Block::Kind kind, uint32_t owner, uint32_t record_size, uint64_t records);
  uint32_t add_text(Block::Kind kind, uint32_t owner, std::string_view text, std::string_view more = {});
  uint32_t take(Supply& supply, Block::Kind kind, uint32_t owner, uint32_t size) {
    if (supply.next + size > supply.end && !refill(supply, kind, owner, size)) return 0;
    supply.next += size;
    return supply.next - size;
  }
  bool refill(Supply& supply, Block::Kind kind, uint32_t owner, uint32_t size);

  // Whether blocks of this kind take less than `share` bytes. The last quarter of the file is refused to all
  // who ask, and so is left for what keeps the counts exact.
  bool has_room(Block::Kind kind, uint64_t share) const {
    return bytes_[static_cast<size_t>(kind)] < share && header_->used < limit() - limit() / 4;
  }
  uint64_t limit() const { return file.limit(); }

  GrowingFile file;

 private:
  Header* header_ = nullptr;
  uint64_t bytes_[static_cast<size_t>(Block::Kind::kLast) + 1] = {};
};

// There is one recording at a time.
extern Store g_store;

// Calls `write`, which returns an offset, unless this recording has `named` already. Returns whether it has.
template <typename Named, typename Write>
bool write_once(Named& named, Write write) {
  if (observe(named.written_generation) == g_process.generation) return true;
  if (!g_store.file.may_reserve(g_store.header().used)) return false;
  const Locked locked;
  if (named.written_generation != g_process.generation && write() != 0)
    publish(named.written_generation, g_process.generation);
  return named.written_generation == g_process.generation;
}

}  // namespace xraykit::runtime
