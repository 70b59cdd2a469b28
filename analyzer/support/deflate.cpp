#include "support/deflate.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <array>
#include <utility>

#include "support/error.h"

namespace xraykit {

struct Deflater::State {
  isal_zstream stream;
  std::array<uint8_t, ISAL_DEF_LVL1_DEFAULT> workspace;
  std::array<char, size_t{64} << 10> output;
};

Deflater::Deflater(Sink sink) : state_(std::make_unique_for_overwrite<State>()), sink_(std::move(sink)) {
  isal_zstream& stream = state_->stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf = state_->workspace.data();
  stream.level_buf_size = static_cast<uint32_t>(state_->workspace.size());
}

Deflater::~Deflater() = default;

void Deflater::write(std::string_view bytes) {
  constexpr size_t kLargestInput = size_t{1} << 30;  // ISA-L counts bytes in 32 bits.
  summary_.crc = crc32_gzip_refl(summary_.crc, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  summary_.size += bytes.size();
  for (size_t at = 0; at < bytes.size(); at += kLargestInput)
    compress(bytes.substr(at, kLargestInput), false);
}

Deflater::Summary Deflater::end_stretch() {
  if (summary_.size != 0) {
    compress("", true);
    isal_deflate_reset(&state_->stream);
  }
  return std::exchange(summary_, {});
}

void Deflater::compress(std::string_view bytes, bool flush) {
  isal_zstream& stream = state_->stream;
  stream.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uint32_t>(bytes.size());
  stream.flush = flush ? FULL_FLUSH : NO_FLUSH;
  do {
    stream.next_out = reinterpret_cast<uint8_t*>(state_->output.data());
    stream.avail_out = static_cast<uint32_t>(state_->output.size());
    if (isal_deflate(&stream) != COMP_OK) throw Error("gzip compression failed");
    sink_({state_->output.data(), state_->output.size() - stream.avail_out});
  } while (stream.avail_in != 0 || (flush && stream.internal_state.state != ZSTATE_NEW_HDR));
}

}  // namespace xraykit
