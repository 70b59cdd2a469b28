#include "runtime/base/system.h"

#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#include <ctime>

namespace xraykit::runtime {

void sleep_microseconds(long count) {
  const timespec pause = {.tv_sec = count / 1'000'000, .tv_nsec = count % 1'000'000 * 1000};
  sys(SYS_nanosleep, &pause, nullptr);
}

uintptr_t page_size() {
#if defined(__x86_64__)
  return 4096;
#else
  return getauxval(AT_PAGESZ);
#endif
}

uint64_t File::size() const {
  const long end = sys(SYS_lseek, fd_, 0, SEEK_END);
  return end < 0 ? 0 : static_cast<uint64_t>(end);
}

std::string_view File::read(char* buffer, size_t capacity) const {
  size_t filled = 0;
  for (long got;
       filled < capacity && (got = sys(SYS_pread64, fd_, buffer + filled, capacity - filled, filled)) > 0;)
    filled += static_cast<size_t>(got);
  return {buffer, filled};
}

bool File::write(std::string_view bytes) const {
  if (size() + bytes.size() > file_size_limit()) return false;
  for (long done; !bytes.empty() && (done = sys(SYS_write, fd_, bytes.data(), bytes.size())) > 0;)
    bytes.remove_prefix(static_cast<size_t>(done));
  return bytes.empty();
}

uint64_t file_size_limit() {
  rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  sys(SYS_getrlimit, RLIMIT_FSIZE, &limit);
  return limit.rlim_cur;
}

void make_parent_folders(char* path) {
  for (char* c = path + 1; *c != '\0'; ++c) {
    if (*c != '/') continue;
    *c = '\0';
    sys(SYS_mkdirat, AT_FDCWD, path, 0777);
    *c = '/';
  }
}

void write_to_stderr(std::string_view text) { sys(SYS_write, STDERR_FILENO, text.data(), text.size()); }

}  // namespace xraykit::runtime
