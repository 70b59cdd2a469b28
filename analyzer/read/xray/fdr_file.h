// Finds the buffers and records of an FDR log, trusting no size in it.
#pragma once

#include <optional>

#include "read/xray/event_log.h"

namespace xraykit {

// One thread's records, or a stretch of them.
struct FdrBuffer {
  size_t begin = 0;
  size_t end = 0;
  uint64_t largest_payload = 0;  // Past this, an event's size is a lie rather than cut off.
  std::optional<uint64_t> extents;
};

class FdrFile {
 public:
  FdrFile(LogBytes log, bool skip_damage);

  const LogBytes& log() const { return log_; }
  uint16_t version() const { return header_.version; }

  // The first buffer at or after `from`, which moves past it.
  std::optional<FdrBuffer> next_buffer(size_t& from, Notes& notes) const;

  bool is_function(size_t at) const { return (log_.bytes()[at] & 1) == 0; }
  formats::xray::FdrTag tag(size_t at) const { return log_.load<formats::xray::FdrTag>(at); }
  // The size of the record at `at`, payload included. It is 0, with a note, if the buffer can be read no
  // further.
  size_t record_size(size_t at, const FdrBuffer& buffer, Notes& notes) const;
  // Of an event whose record_size() is `size`.
  std::string_view payload(size_t at, size_t size) const;

 private:
  std::optional<FdrBuffer> next_sized_buffer(size_t& from, Notes& notes) const;
  std::optional<FdrBuffer> next_walked_buffer(size_t& from, Notes& notes) const;
  size_t find_extents(size_t from, Notes& notes) const;
  size_t skip_unused_room(size_t buffer_begin, size_t from) const;
  size_t damaged(size_t at, std::string_view what, Notes& notes) const;

  LogBytes log_;
  formats::xray::FileHeader header_;
  bool skip_damage_;
};

}  // namespace xraykit
