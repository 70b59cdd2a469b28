#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>

#include "support/descriptor.h"

namespace xraykit {

class GzipEncoder;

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

}  // namespace xraykit
