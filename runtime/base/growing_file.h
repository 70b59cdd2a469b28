#pragma once

#include "runtime/base/text.h"

namespace xraykit::runtime {

// A file that is written through one shared mapping and grows inside it. It keeps no descriptor, and pages
// are claimed before they are used, so a full disk is an error here and never a SIGBUS in the program.
// It takes address space only as it grows, since a test may limit that. To leave room for growing in place,
// it lies far from where the kernel puts the program's own mappings. While the mapping lives it holds a lock
// on the file, which tells readers that the writer does too.
class GrowingFile {
 public:
  // Each returns an errno, or zero. The file must not exist.
  long create(std::string_view path, uint64_t limit);
  long create_in_memory(uint64_t limit);

  // False in a sandbox that refuses what it takes.
  static bool may_create();

  // Makes the first `size` bytes safe to write. After one failure it tries no more. Call it Locked.
  bool reserve(uint64_t size);
  // The same, but a failure has no consequence.
  void reserve_if_possible(uint64_t size);
  bool may_reserve(uint64_t size) const { return size <= reserved_ || (size <= limit_ && error_ == 0); }
  // Cuts the file to what was reserved. It may grow again.
  void trim();
  // Lets go of the file, and cuts it to `size` if that is less than was reserved. A straggler's writes still
  // land, harmlessly, in private memory.
  void close(uint64_t size = UINT64_MAX);
  // For a file that has been unlinked, and is now reached another way.
  void set_path(std::string_view path) { path_.clear() << path; }

  char* base() const { return base_; }
  const Path& path() const { return path_; }
  uint64_t limit() const { return limit_; }
  long error() const { return error_; }

 private:
  long map(int flags, long fd);
  long extend(uint64_t size);

  char* base_ = nullptr;
  uint64_t limit_ = 0, mapped_ = 0, length_ = 0, reserved_ = 0;
  long error_ = 0;
  Path path_;
};

}  // namespace xraykit::runtime
