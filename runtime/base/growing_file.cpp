#include "runtime/base/growing_file.h"

#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>

#include "runtime/base/memory.h"

namespace xraykit::runtime {
namespace {

constexpr uint64_t kSmallestStep = 16 << 10, kLargestStep = 1 << 20;
// Lengthening the file takes its path, which a program may lose by chroot or setuid. So the file is kept this
// much longer than is used, and that part can be filled through the mapping alone.
constexpr uint64_t kHeadroom = 1 << 20;

// Kernels before 5.14 lack the advice.
bool can_populate() { return sys(SYS_madvise, 0, 0, kPopulateWrite) == 0 && !is_emulated(); }

// The kernel hands out addresses downwards from the libraries, and Valgrind and qemu upwards from near zero.
uintptr_t remote_address(uint64_t size) {
  constexpr uintptr_t kDistance = uintptr_t{256} << 30, kLow = 4 * kDistance;
  static uintptr_t taken;
  const uintptr_t usual = thread_pointer() / kLargestStep * kLargestStep;
  taken += round_up(size, kLargestStep);
  return usual > kLow ? usual - kDistance - taken
                      : usual + kDistance / 8 + taken - round_up(size, kLargestStep);
}

// A program may have lowered its limit on descriptors to what it has open.
long open_new_file(const char* path) {
  constexpr int kFlags = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC;
  long fd = sys(SYS_openat, AT_FDCWD, path, kFlags, 0600);
  rlimit limit = {};
  if (fd != -EMFILE || sys(SYS_getrlimit, RLIMIT_NOFILE, &limit) != 0) return fd;
  const rlimit raised = {limit.rlim_max, limit.rlim_max};
  if (sys(SYS_setrlimit, RLIMIT_NOFILE, &raised) != 0) return fd;
  fd = sys(SYS_openat, AT_FDCWD, path, kFlags, 0600);
  sys(SYS_setrlimit, RLIMIT_NOFILE, &limit);
  return fd;
}

}  // namespace

bool GrowingFile::may_create() {
  return sandbox_allows(SYS_openat, {AT_FDCWD, 1, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600}) &&
         sandbox_allows(SYS_truncate, {}) && sandbox_allows(SYS_madvise, {0, 0, kPopulateWrite});
}

long GrowingFile::create(std::string_view path, uint64_t limit) {
  set_path(path);
  if (path_.cut()) return ENAMETOOLONG;
  if (!file_exists(path_.c_str())) make_parent_folders(path_.data());
  const File file(open_new_file(path_.c_str()));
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
  const uintptr_t wanted = remote_address(limit_);
  mapped_ = round_up(2 * kSmallestStep, page_size());
  long address = sys(SYS_mmap, wanted, mapped_, PROT_READ | PROT_WRITE, flags, fd, 0);
  if (address < 0) return -address;
  if (static_cast<uintptr_t>(address) != wanted) {
    // Among the program's mappings it could not grow, so it takes all its room at once.
    sys(SYS_munmap, address, mapped_);
    while ((address = sys(SYS_mmap, nullptr, limit_, PROT_READ | PROT_WRITE, flags, fd, 0)) < 0) {
      if (limit_ <= kHeadroom) return -address;
      limit_ /= 2;
    }
    mapped_ = limit_;
  }
  base_ = reinterpret_cast<char*>(address);
  sys(SYS_madvise, base_, mapped_, MADV_DONTFORK);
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

void GrowingFile::reserve_if_possible(uint64_t size) {
  size = std::min(round_up(size, page_size()), limit_);
  if (size > reserved_ && error_ == 0) extend(size);
}

long GrowingFile::extend(uint64_t size) {
  if (size > mapped_) {
    if (const long address = sys(SYS_mremap, base_, mapped_, size, 0); address < 0) return -address;
    mapped_ = size;
  }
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
  sys(SYS_mmap, base_, mapped_, PROT_READ | PROT_WRITE,
      MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  reserved_ = std::min(reserved_, size);
  trim();
  reserved_ = 0;
  error_ = ECANCELED;
}

}  // namespace xraykit::runtime
