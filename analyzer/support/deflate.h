#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

namespace xraykit {

// Compresses stretches of a deflate stream. A stretch refers to no other and ends on a byte, so stretches
// that were made on different cores can be joined into one gzip member.
class Deflater {
 public:
  using Sink = std::function<void(std::string_view)>;

  // Of the bytes that went in.
  struct Summary {
    uint32_t crc = 0;
    uint64_t size = 0;
  };

  explicit Deflater(Sink sink);
  ~Deflater();

  void write(std::string_view bytes);
  Summary end_stretch();

 private:
  struct State;

  void compress(std::string_view bytes, bool flush);

  std::unique_ptr<State> state_;
  Sink sink_;
  Summary summary_;
};

}  // namespace xraykit
