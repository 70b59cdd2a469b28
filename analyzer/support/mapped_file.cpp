#include "support/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "support/descriptor.h"
#include "support/error.h"

namespace xraykit {

MappedFile::MappedFile(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a pipe would wait for its writer.
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0) throw file_error("open", path);
  if (!S_ISREG(status.st_mode))
    throw Error("'{}' is not a regular file; save the data to a file and name that", path.native());
  if (status.st_size == 0) return;
  const auto size = static_cast<size_t>(status.st_size);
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
