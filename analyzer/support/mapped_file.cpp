#include "support/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "support/descriptor.h"
#include "support/error.h"

namespace xraykit {

namespace {

struct RegularFile {
  // Without O_NONBLOCK, opening a pipe would wait for its writer.
  explicit RegularFile(const std::filesystem::path& path)
      : descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    struct stat status{};
    if (!descriptor || ::fstat(descriptor.get(), &status) != 0) throw file_error("open", path);
    if (!S_ISREG(status.st_mode))
      throw Error("'{}' is not a regular file; save the data to a file and name that", path.native());
    size = static_cast<size_t>(status.st_size);
  }

  Descriptor descriptor;
  size_t size;
};

}  // namespace

uint64_t unix_write_time(const std::filesystem::path& path) {
  struct stat status{};
  ::stat(path.c_str(), &status);
  return static_cast<uint64_t>(status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec);
}

std::string read_file_start(const std::filesystem::path& path, size_t size) {
  const RegularFile file(path);
  std::string bytes(std::min(size, file.size), '\0');
  size_t filled = 0;
  for (ssize_t got = 1; got != 0 && filled < bytes.size(); filled += static_cast<size_t>(got))
    if ((got = ::read(file.descriptor.get(), bytes.data() + filled, bytes.size() - filled)) < 0)
      throw file_error("read", path);
  bytes.resize(filled);
  return bytes;
}

MappedFile::MappedFile(const std::filesystem::path& path) {
  const auto [file, size] = RegularFile(path);
  if (size == 0) return;
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (start == MAP_FAILED) throw file_error("map", path);
  bytes_ = {static_cast<const char*>(start), size};
}

void MappedFile::release(std::string_view part) const {
  const size_t into_page =
      static_cast<size_t>(part.data() - bytes_.data()) % static_cast<size_t>(::getpagesize());
  ::madvise(const_cast<char*>(part.data()) - into_page, part.size() + into_page, MADV_DONTNEED);
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

}  // namespace xraykit
