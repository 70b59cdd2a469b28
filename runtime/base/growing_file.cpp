#include "runtime/base/growing_file.h"

#include <sys/file.h>
#include <sys/mman.h>

#include <algorithm>

namespace xraykit::runtime {
namespace {

constexpr uint64_t kSmallestStep = 16 << 10, kLargestStep = 1 << 20;
// A hole at the end needs no path to fill, so a program that drops its privileges can still use it.
constexpr uint64_t kHeadroom = 1 << 20;

// Kernels before 5.14 lack the advice, and emulators accept and ignore any.
bool can_populate() {
  constexpr int kNoSuchAdvice = 0x7fff;
  return sys(SYS_madvise, 0, 0, kPopulateWrite) == 0 && sys(SYS_madvise, 0, 0, kNoSuchAdvice) != 0;
}

}  // namespace

long GrowingFile::create(std::string_view path, uint64_t limit) {
  set_path(path);
  if (path_.cut()) return ENAMETOOLONG;
  if (!file_exists(path_.c_str())) make_parent_folders(path_.data());
  const File file(path_.c_str(), O_RDWR | O_CREAT | O_EXCL);
  if (!file) return file.error();
  sys(SYS_flock, file.fd(), LOCK_EX);
  limit_ = limit;
  return map(MAP_SHARED, file.fd());
}

long GrowingFile::create_in_memory(uint64_t limit) {
  path_.clear();
  limit_ = limit;
  return map(MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
}

long GrowingFile::map(int flags, long fd) {
  length_ = reserved_ = 0;
  error_ = 0;
  long address;
  while ((address = sys(SYS_mmap, nullptr, limit_, PROT_READ | PROT_WRITE, flags, fd, 0)) < 0) {
    if (limit_ <= kHeadroom) return -address;
    limit_ /= 2;  // RLIMIT_AS.
  }
  base_ = reinterpret_cast<char*>(address);
  sys(SYS_madvise, base_, limit_, MADV_DONTFORK);
  return 0;
}

bool GrowingFile::reserve(uint64_t size) {
  if (size <= reserved_) return true;
  if (!may_reserve(size)) return false;
  const uint64_t step = std::clamp(reserved_ / 8, kSmallestStep, kLargestStep);
  const uint64_t needed = std::min(round_up(size, page_size()), limit_);
  if (extend(std::min(round_up(size + step, page_size()), limit_)) != 0) error_ = extend(needed);
  return error_ == 0;
}

long GrowingFile::extend(uint64_t size) {
  if (!path_.empty()) {
    if (size > length_) {
      const uint64_t allowed = file_size_limit();
      if (size > allowed) return EFBIG;
      const uint64_t length = std::min({size + kHeadroom, limit_, allowed});
      if (const long failure = sys(SYS_truncate, path_.c_str(), length)) return -failure;
      length_ = length;
    }
    const uint64_t from = reserved_ / page_size() * page_size();
    if (can_populate()) {
      if (sys(SYS_madvise, base_ + from, size - from, kPopulateWrite) != 0) return ENOSPC;
    } else if (const long failure =
                   sys(SYS_fallocate, File(path_.c_str(), O_RDWR).fd(), 0, from, size - from)) {
      return -failure;
    }
  }
  reserved_ = size;
  return 0;
}

void GrowingFile::trim() {
  if (!path_.empty() && reserved_ < length_ && sys(SYS_truncate, path_.c_str(), reserved_) == 0)
    length_ = reserved_;
}

void GrowingFile::close(uint64_t size) {
  sys(SYS_mmap, base_, limit_, PROT_READ | PROT_WRITE,
      MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  reserved_ = std::min(reserved_, size);
  trim();
  reserved_ = 0;
  error_ = ECANCELED;
}

}  // namespace xraykit::runtime
