#include "support/gzip.h"

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <array>

#include "support/error.h"

namespace xraykit {
namespace {

using namespace std::string_view_literals;

constexpr size_t kChunk = size_t{64} << 10;
constexpr size_t kLargestInput = size_t{1} << 30;  // ISA-L counts bytes in 32 bits.

void feed(inflate_state& stream, std::string_view& bytes) {
  if (stream.avail_in != 0) return;
  stream.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uint32_t>(std::min(bytes.size(), kLargestInput));
  bytes.remove_prefix(stream.avail_in);
}

std::unique_ptr<inflate_state> start_inflating() {
  auto state = std::make_unique_for_overwrite<inflate_state>();
  isal_inflate_init(state.get());
  state->avail_in = 0;
  state->crc_flag = ISAL_GZIP;
  return state;
}

// Adds to `text` until that is longer than `enough` or the data ends. False if it is damaged or cut off.
// A file is a series of members (RFC 1952, 2.2), as bgzip or `cat` makes; a tape or a disk may add zeroes.
bool inflate_past(size_t enough, std::string_view bytes, std::string& text) {
  const char* const end = bytes.data() + bytes.size();
  const size_t chunk = enough < kChunk ? enough + 1 : kChunk;
  for (auto state = start_inflating(); text.size() <= enough;) {
    feed(*state, bytes);
    const size_t filled = text.size();
    text.resize(filled + chunk);
    state->next_out = reinterpret_cast<uint8_t*>(text.data() + filled);
    state->avail_out = static_cast<uint32_t>(chunk);
    const bool damaged = isal_inflate(state.get()) != ISAL_DECOMP_OK;
    text.resize(text.size() - state->avail_out);
    if (state->block_state != ISAL_BLOCK_FINISH) {
      if (damaged || (state->avail_out != 0 && bytes.empty())) return false;
      continue;
    }
    if (damaged) return false;
    bytes = {reinterpret_cast<const char*>(state->next_in), end};
    if (bytes.find_first_not_of('\0') == std::string_view::npos) break;
    state = start_inflating();
  }
  return true;
}

}  // namespace

GzipEncoder::GzipEncoder(const Sink& sink) : sink_(sink), deflater_(sink) {
  sink_("\x1f\x8b\x08\0\0\0\0\0\0\x03"sv);  // Deflate, with no name or time, from Unix.
}

void GzipEncoder::write(std::string_view bytes, bool last) {
  deflater_.write(bytes);
  if (!last) return;
  account_for(deflater_.end_stretch());
  sink_("\x03\0"sv);  // An empty last block.
  const std::array<uint32_t, 2> trailer = {whole_.crc, static_cast<uint32_t>(whole_.size)};
  sink_({reinterpret_cast<const char*>(trailer.data()), sizeof trailer});
}

void GzipEncoder::write_deflated(std::string_view bytes, const Deflater::Summary& summary) {
  account_for(deflater_.end_stretch());
  sink_(bytes);
  account_for(summary);
}

void GzipEncoder::account_for(const Deflater::Summary& stretch) {
  whole_.crc =
      static_cast<uint32_t>(crc32_combine(whole_.crc, stretch.crc, static_cast<z_off_t>(stretch.size)));
  whole_.size += stretch.size;
}

std::string gunzip(std::string_view bytes, std::string_view source, size_t limit) {
  std::string text;
  if (!inflate_past(limit, bytes, text))
    throw Error("'{}' is damaged or cut-off gzip data; copy or make it again", source);
  if (text.size() > limit)
    throw Error("'{}' expands past {} MB; split it or use a coarser granularity", source, limit >> 20);
  return text;
}

std::string gunzip_head(std::string_view bytes, size_t size) {
  std::string head;
  inflate_past(size, bytes, head);
  head.resize(std::min(size, head.size()));
  return head;
}

}  // namespace xraykit
