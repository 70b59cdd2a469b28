#pragma once

#include <string>
#include <string_view>

#include "support/deflate.h"

namespace xraykit {

// Compresses a stream into one gzip member.
class GzipEncoder {
 public:
  using Sink = Deflater::Sink;

  explicit GzipEncoder(const Sink& sink);

  void write(std::string_view bytes, bool last);
  // Adds a stretch that another Deflater made.
  void write_deflated(std::string_view bytes, const Deflater::Summary& summary);

 private:
  void account_for(const Deflater::Summary& stretch);

  Sink sink_;
  Deflater deflater_;
  Deflater::Summary whole_;
};

inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

// Throws, naming `source`, if the data is damaged or expands past `limit` bytes.
std::string gunzip(std::string_view bytes, std::string_view source, size_t limit = size_t{2} << 30);

// The first `size` bytes, or as many as can be had, to tell what a file holds.
std::string gunzip_head(std::string_view bytes, size_t size);

}  // namespace xraykit
