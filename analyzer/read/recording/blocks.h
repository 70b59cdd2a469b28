// What reading the blocks of a recording is like in every version.
#pragma once

#include <algorithm>
#include <cstring>

#include "read/recording/contents.h"
#include "support/error.h"

namespace xraykit::recording {

template <typename Record>
Record load(std::string_view bytes, size_t offset = 0) {
  Record record;
  std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

// Calls `take(record, offset)` for each whole record. They lie `size` bytes apart. False if that is too
// close.
template <typename Record, typename Take>
bool for_each_record(std::string_view body, size_t size, Take take) {
  for (size_t offset = 0; size >= sizeof(Record) && offset + size <= body.size(); offset += size)
    take(load<Record>(body, offset), static_cast<uint32_t>(offset));
  return size >= sizeof(Record);
}

// Each is false if the block makes no sense.
bool read_text(Contents& contents, const Block& block, std::string_view body);
bool read_bins(LaneContents& lane, std::string_view body, size_t size);
bool read_spans(LaneContents& lane, std::string_view body, size_t size);

// Calls `read(block, body, offset of the body)`, which returns whether the block made sense, for each block.
template <typename Read>
void for_each_block(Contents& contents, std::string_view bytes, std::string_view source, size_t header_size,
                    Read read) {
  contents.cut_off = contents.header.used > bytes.size();
  bytes = bytes.substr(0, contents.header.used);
  for (size_t offset = contents.header.size; offset + header_size <= bytes.size();) {
    const auto block = load<Block>(bytes, offset);
    const bool fits = block.size <= bytes.size() - offset;
    const auto start = static_cast<uint32_t>(offset + header_size);
    const bool sound = block.size >= header_size && (fits || contents.cut_off) &&
                       (read(block, bytes.substr(start, block.size - header_size), start) || !fits);
    if (!sound) throw Error("'{}' is damaged at byte {}; copy or record it again", source, offset);
    offset += block.size;
  }
}

}  // namespace xraykit::recording
