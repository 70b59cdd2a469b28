#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>

#include "support/deflate.h"
#include "support/descriptor.h"

namespace xraykit {

class GzipEncoder;
class Output;

// A stretch of an Output that is made, and compressed if need be, on another thread. It can be used again.
class OutputPiece {
 public:
  OutputPiece() = default;
  OutputPiece(const OutputPiece&) = delete;
  OutputPiece& operator=(const OutputPiece&) = delete;

  void start(const Output& destination);
  void write(std::string_view bytes);
  void finish();

 private:
  friend class Output;

  std::string bytes_;
  std::unique_ptr<Deflater> deflater_;
  Deflater::Summary summary_;
};

// A buffered destination: stdout for "-", else a file, compressed when its name ends in ".gz".
class Output {
 public:
  enum class Placement {
    kAtomic,  // The file appears, whole, at commit(); without that, what was there stays.
    kDirect,  // For files inside a folder that is itself staged.
  };

  explicit Output(const std::filesystem::path& path, Placement placement = Placement::kAtomic);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view bytes);
  void write(const OutputPiece& piece);
  bool is_compressed() const { return gzip_ != nullptr; }

  template <typename... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(buffer_), format, std::forward<Args>(args)...);
    if (buffer_.size() >= kBufferSize) drain();
  }

  void commit();

 private:
  static constexpr size_t kBufferSize = size_t{128} << 10;

  void drain();
  void encode(std::string_view bytes, bool last);
  void store(std::string_view bytes);

  std::filesystem::path path_;
  std::filesystem::path staged_;
  Descriptor file_;
  std::unique_ptr<GzipEncoder> gzip_;
  std::string buffer_;
};

// For a file inside a folder that is itself staged. `write` is given its Output.
void write_directly(const std::filesystem::path& path, auto write) {
  Output out(path, Output::Placement::kDirect);
  write(out);
  out.commit();
}

}  // namespace xraykit
