#include "support/gzip.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>

#include "support/error.h"

namespace xraykit {
namespace {

constexpr size_t kChunk = size_t{64} << 10;
constexpr size_t kLargestInput = size_t{1} << 30;  // ISA-L counts bytes in 32 bits.

template <typename Stream>
void feed(Stream& stream, std::string_view& bytes) {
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

}  // namespace

struct GzipEncoder::State {
  isal_zstream stream;
  std::array<uint8_t, ISAL_DEF_LVL1_DEFAULT> workspace;
  std::array<char, kChunk> output;
};

GzipEncoder::GzipEncoder(Sink sink)
    : state_(std::make_unique_for_overwrite<State>()), sink_(std::move(sink)) {
  isal_zstream& stream = state_->stream;
  isal_deflate_init(&stream);
  stream.avail_in = 0;
  stream.gzip_flag = IGZIP_GZIP;
  stream.level = 1;
  stream.level_buf = state_->workspace.data();
  stream.level_buf_size = static_cast<uint32_t>(state_->workspace.size());
}

GzipEncoder::~GzipEncoder() = default;

void GzipEncoder::write(std::string_view bytes, bool last) {
  isal_zstream& stream = state_->stream;
  do {
    feed(stream, bytes);
    stream.end_of_stream = last && bytes.empty();
    stream.next_out = reinterpret_cast<uint8_t*>(state_->output.data());
    stream.avail_out = kChunk;
    if (isal_deflate(&stream) != COMP_OK) throw Error("gzip compression failed");
    sink_({state_->output.data(), kChunk - stream.avail_out});
  } while (stream.avail_in != 0 || !bytes.empty() || (last && stream.internal_state.state != ZSTATE_END));
}

std::string gunzip(std::string_view bytes, std::string_view source, size_t limit) {
  const auto state = start_inflating();
  std::string text;
  while (state->block_state != ISAL_BLOCK_FINISH) {
    if (text.size() > limit)
      throw Error("'{}' expands past {} MB; split it or use a coarser granularity", source, limit >> 20);
    feed(*state, bytes);
    const size_t filled = text.size();
    text.resize(filled + kChunk);
    state->next_out = reinterpret_cast<uint8_t*>(text.data() + filled);
    state->avail_out = kChunk;
    const bool damaged = isal_inflate(state.get()) != ISAL_DECOMP_OK;
    const bool starved = state->avail_out != 0 && bytes.empty() && state->block_state != ISAL_BLOCK_FINISH;
    if (damaged || starved)
      throw Error("'{}' is damaged or cut-off gzip data; copy or make it again", source);
    text.resize(text.size() - state->avail_out);
  }
  return text;
}

std::string gunzip_head(std::string_view bytes, size_t size) {
  const auto state = start_inflating();
  std::string head(size, '\0');
  feed(*state, bytes);
  state->next_out = reinterpret_cast<uint8_t*>(head.data());
  state->avail_out = static_cast<uint32_t>(size);
  if (isal_inflate(state.get()) != ISAL_DECOMP_OK) return {};
  head.resize(size - state->avail_out);
  return head;
}

}  // namespace xraykit
