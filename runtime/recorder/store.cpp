#include "runtime/recorder/store.h"

#include <algorithm>

#include "runtime/base/clock.h"

namespace xraykit::runtime {

namespace recording = formats::recording;

constinit Store g_store = {};

bool Store::start() {
  if (!file.reserve(sizeof(Header))) return false;
  for (uint64_t& bytes : bytes_) bytes = 0;
  Header& header = at<Header>(0);
  header.version = recording::kVersion;
  header.used = header.size = sizeof(Header);
  header.pid = g_process.pid;
  header.test_pid = g_process.test_pid;
  header.parent_pid = static_cast<uint32_t>(sys(SYS_getppid));
  header.origin_ns = g_clock.origin_nanoseconds();
  header.origin_unix_ns = unix_nanoseconds() - (monotonic_nanoseconds() - header.origin_ns);
  header.ticks_per_second = g_clock.ticks_per_second();
  header.start = g_process.forked ? g_clock.now() : 0;
  compiler_barrier();
  __builtin_memcpy(header.magic, recording::kMagic.data(), sizeof header.magic);
  publish(header_, &header);
  return true;
}

uint32_t Store::add_block(Block::Kind kind, uint32_t owner, uint32_t record_size, uint64_t records) {
  constexpr uint64_t kCacheLine = 64;  // So that no two threads write to one.
  const uint64_t size = round_up(sizeof(Block) + record_size * records, kCacheLine);
  // Checked before locking too, because every call that is lost comes this way.
  if (header_ == nullptr || !file.may_reserve(header_->used + size)) return 0;
  const Locked locked;
  const uint32_t offset = header_->used;
  if (!file.reserve(offset + size)) {
    header_->growth_error = static_cast<uint32_t>(file.error());
    return 0;
  }
  at<Block>(offset) = {
      .kind = kind, .size = static_cast<uint32_t>(size), .owner = owner, .record_size = record_size};
  bytes_[static_cast<size_t>(kind)] += size;
  publish(header_->used, static_cast<uint32_t>(offset + size));
  return offset + sizeof(Block);
}

uint32_t Store::add_text(Block::Kind kind, uint32_t owner, std::string_view text, std::string_view more) {
  const uint32_t offset = add_block(kind, owner, 1, sizeof(recording::Text) + text.size() + more.size());
  if (offset == 0) return 0;
  char* bytes = &at<char>(offset + sizeof(recording::Text));
  __builtin_memcpy(bytes, text.data(), text.size());
  __builtin_memcpy(bytes + text.size(), more.data(), more.size());
  auto& record = at<recording::Text>(offset);
  record.length = text.size() + more.size();
  publish(record.time, g_clock.now());
  return offset;
}

// Blocks double, so that a short thread takes little and a busy one seldom locks.
bool Store::refill(Supply& supply, Block::Kind kind, uint32_t owner, uint32_t size) {
  const auto largest = static_cast<uint32_t>(std::min<uint64_t>(24 << 10, limit() / 64));
  const uint32_t block_size = std::max(std::min(supply.block_size * 2, largest) / size, 8U) * size;
  const uint32_t offset = add_block(kind, owner, size, block_size / size);
  if (offset == 0) return false;
  supply.end = 0;
  compiler_barrier();
  supply.next = offset;
  supply.block_size = block_size;
  publish(supply.end, offset + block_size);
  return true;
}

}  // namespace xraykit::runtime
