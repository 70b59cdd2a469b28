#include "read/xray/fdr_file.h"

#include <algorithm>

namespace xraykit {
namespace {

using namespace formats::xray;

// A size that reaches past the end of the file is taken for a cut-off log up to this, or the header's buffer
// size.
constexpr uint64_t kPlausibleBuffer = uint64_t{64} << 20;

}  // namespace

FdrFile::FdrFile(LogBytes log, bool skip_damage)
    : log_(std::move(log)), header_(read_log_header(log_)), skip_damage_(skip_damage) {}

std::optional<FdrBuffer> FdrFile::next_buffer(size_t& from, Notes& notes) const {
  return version() >= 3 ? next_sized_buffer(from, notes) : next_walked_buffer(from, notes);
}

// Between buffers lie zeros, or what a killed writer had begun.
size_t FdrFile::find_extents(size_t from, Notes& notes) const {
  constexpr size_t kStride = size_t{4} << 20;
  bool junk = false;
  for (; from + kFdrMetadataSize <= log_.size(); ++from) {
    if (from % kStride == 0) log_.release(from - kStride, from);
    if (log_.bytes()[from] == 0) continue;
    const size_t next = from + kFdrMetadataSize;
    if (tag(from) == FdrTag::kExtents &&
        (next == log_.size() || tag(next) == FdrTag::kNewBuffer || log_.load<FdrExtents>(from).size == 0))
      break;
    junk = true;
  }
  if (junk)
    notes.add(
        {"fdr_junk", fmt::format("stretches of '{}' lie in no buffer and were skipped", log_.name()), 1});
  return from;
}

std::optional<FdrBuffer> FdrFile::next_sized_buffer(size_t& from, Notes& notes) const {
  const size_t at = find_extents(from, notes);
  if (at + kFdrMetadataSize > log_.size()) {
    if (log_.bytes().find_first_not_of('\0', at) != std::string_view::npos) notes.add(cut_off_note(log_));
    return std::nullopt;
  }
  const uint64_t size = log_.load<FdrExtents>(at).size;
  const size_t begin = at + kFdrMetadataSize, left = log_.size() - begin;
  if (size >
      std::max({uint64_t{left}, kPlausibleBuffer, std::min<uint64_t>(header_.fdr_buffer_size, INT32_MAX)})) {
    damaged(at, fmt::format("a buffer claims {} bytes, and {} are left", size, left), notes);
    from = begin;
    return FdrBuffer{begin, begin};
  }
  if (size > left) notes.add(cut_off_note(log_));
  from = begin + std::min<uint64_t>(size, left);
  return FdrBuffer{begin, from, size, size};
}

// Before version 3 sizes are missing or wrong, so a buffer ends where the next begins.
std::optional<FdrBuffer> FdrFile::next_walked_buffer(size_t& from, Notes& notes) const {
  if (from >= log_.size()) return std::nullopt;
  FdrBuffer buffer = {from, log_.size(), kPlausibleBuffer};
  if (tag(from) == FdrTag::kExtents && from + kFdrMetadataSize <= log_.size()) {
    buffer.extents = uint64_t{log_.load<FdrExtents>(from).size};
    buffer.begin += kFdrMetadataSize;
  }
  size_t at = buffer.begin;
  for (from = log_.size(); at < log_.size();) {
    const FdrTag found = tag(at);
    const bool starts_another = found == FdrTag::kNewBuffer ? at != buffer.begin : found == FdrTag::kExtents;
    if (starts_another && at + kFdrMetadataSize <= log_.size()) {
      from = at;
      break;
    }
    const size_t size = record_size(at, buffer, notes);
    at += size;
    if (size != 0 && found == FdrTag::kEndOfBuffer) from = skip_unused_room(buffer.begin, at);
    if (size == 0 || found == FdrTag::kEndOfBuffer) break;
  }
  buffer.end = at;
  return buffer;
}

// Version 1 writes whole buffers, with anything after the end-of-buffer record.
size_t FdrFile::skip_unused_room(size_t buffer_begin, size_t from) const {
  if (from < log_.size() && tag(from) == FdrTag::kNewBuffer) return from;
  const size_t next = buffer_begin + std::min<uint64_t>(header_.fdr_buffer_size, log_.size() - buffer_begin);
  if (next >= from && (next == log_.size() || tag(next) == FdrTag::kNewBuffer)) return next;
  while (from < log_.size() && tag(from) != FdrTag::kNewBuffer)
    from += is_function(from) ? sizeof(FdrFunctionRecord) : kFdrMetadataSize;
  return from;
}

size_t FdrFile::record_size(size_t at, const FdrBuffer& buffer, Notes& notes) const {
  const size_t left = buffer.end - at;
  size_t size = is_function(at) ? sizeof(FdrFunctionRecord) : kFdrMetadataSize;
  if (size <= left) {
    const FdrTag found = tag(at);
    if (is_function(at) ? log_.load<FdrFunctionRecord>(at).kind() > CallKind::kEnterWithArgument
                        : found > FdrTag::kPid)
      return damaged(at, fmt::format("no record starts with 0x{:02x}", static_cast<int>(found)), notes);
    if (found == FdrTag::kExtents)
      return damaged(at, "a buffer starts inside another, whose size must be wrong", notes);
    if (found == FdrTag::kCustomEvent || found == FdrTag::kTypedEvent) {
      const int32_t payload = log_.load<FdrCustomEvent>(at).size;
      if (payload < 0 || static_cast<uint64_t>(payload) > buffer.largest_payload)
        return damaged(at, fmt::format("an event claims {} bytes, and {} are left", payload, left - size),
                       notes);
      size += static_cast<size_t>(payload);
    }
  }
  if (size <= left) return size;
  // LLVM's runtime leaves typed events' headers out of a buffer's size, and so cuts the buffer short.
  const bool file_ends = buffer.end == log_.size() && buffer.extents != buffer.end - buffer.begin;
  notes.add(file_ends ? cut_off_note(log_)
                      : Note{"cut_off_buffers", "buffers end inside a record, which was dropped", 1, true});
  return 0;
}

std::string_view FdrFile::payload(size_t at, size_t size) const {
  return log_.bytes().substr(at + kFdrMetadataSize, size - kFdrMetadataSize);
}

size_t FdrFile::damaged(size_t at, std::string_view what, Notes& notes) const {
  report_damage(log_, at, what, skip_damage_, notes);
  return 0;
}

}  // namespace xraykit
