#include "runtime/base/system.h"

#include <elf.h>
#include <linux/futex.h>
#include <sys/resource.h>
#include <unistd.h>

#include <ctime>

#include "runtime/base/startup.h"
#include "runtime/base/valgrind.h"

namespace xraykit::runtime {

bool g_under_valgrind;

uint32_t process_id() {
  static uint32_t last;
  if (const long id = sys(SYS_getpid); id > 0) last = static_cast<uint32_t>(id);
  return last;
}

uint32_t thread_id() {
  constexpr uint32_t kAboveRealIds = 1 << 23;
  const long id = sys(SYS_gettid);
  return id > 0 ? static_cast<uint32_t>(id) : kAboveRealIds | (thread_pointer() >> 12) % kAboveRealIds;
}

// The kernel compares the word, and then moves no waiter at all.
bool is_readable(uintptr_t address) {
  const uintptr_t word = address & ~uintptr_t{3};
  const long result = sys(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, word, 0);
  return result == 0 || result == -EAGAIN;
}

// The kernel is asked to OR a zero into the word.
bool is_writable(uintptr_t address) {
  const uintptr_t word = address & ~uintptr_t{3};
  return sys(SYS_futex, word, FUTEX_WAKE_OP_PRIVATE, 0, 0, word,
             FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0)) >= 0;
}

void sleep_microseconds(long count) {
  const timespec pause = {.tv_sec = count / 1'000'000, .tv_nsec = count % 1'000'000 * 1000};
  sys(SYS_nanosleep, &pause, nullptr);
}

uintptr_t page_size() {
#if defined(__x86_64__)
  return 4096;
#else
  return auxiliary_value(AT_PAGESZ);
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
