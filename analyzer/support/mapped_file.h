#pragma once

#include <filesystem>
#include <string_view>

namespace xraykit {

// A regular file, mapped read-only.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }
  // Gives back the memory behind a part that has been read. It can still be read again.
  void release(std::string_view part) const;

 private:
  std::string_view bytes_;
};

// In nanoseconds since 1970; zero if there is no such file.
uint64_t unix_write_time(const std::filesystem::path& path);

// At most the first `size` bytes.
std::string read_file_start(const std::filesystem::path& path, size_t size);

}  // namespace xraykit
