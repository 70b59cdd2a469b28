#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace xraykit {

// Compresses a stream into one gzip member.
class GzipEncoder {
 public:
  using Sink = std::function<void(std::string_view)>;

  explicit GzipEncoder(Sink sink);
  ~GzipEncoder();

  void write(std::string_view bytes, bool last);

 private:
  struct State;
  std::unique_ptr<State> state_;
  Sink sink_;
};

inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

// Throws, naming `source`, if the data is damaged or expands past `limit` bytes.
std::string gunzip(std::string_view bytes, std::string_view source, size_t limit = size_t{2} << 30);

// The first `size` bytes, or as many as can be had, to tell what a file holds.
std::string gunzip_head(std::string_view bytes, size_t size);

}  // namespace xraykit
