// System calls made directly: they leave errno alone, are no cancellation points, and cannot be interposed.
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/base/builtins.h"
#include "runtime/base/sandbox.h"

namespace xraykit::runtime {

inline constexpr int kPopulateWrite = 23;  // MADV_POPULATE_WRITE, which older headers lack.

// Returns the result, or the negated errno.
inline long raw_syscall(long number, long a = 0, long b = 0, long c = 0, long d = 0, long e = 0, long f = 0) {
#if defined(__x86_64__)
  register long r10 asm("r10") = d, r8 asm("r8") = e, r9 asm("r9") = f;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
#elif defined(__aarch64__)
  register long x8 asm("x8") = number, x0 asm("x0") = a, x1 asm("x1") = b, x2 asm("x2") = c;
  register long x3 asm("x3") = d, x4 asm("x4") = e, x5 asm("x5") = f;
  asm volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
  return x0;
#else
#error "xraykit's runtime supports Linux on x86-64 and AArch64"
#endif
}

template <typename... Args>
long sys(long number, Args... args) {
  // The one cast that takes pointers and integers alike.
  if (g_is_sandboxed && !sandbox_allows(number, {(long)args...})) [[unlikely]]
    return -EPERM;
  return raw_syscall(number, (long)args...);
}

// Where a sandbox does not allow asking, the first is the last answer, and the second is made up.
uint32_t process_id();
uint32_t thread_id();

inline uintptr_t thread_pointer() {
  uintptr_t pointer;
#if defined(__x86_64__)
  asm("mov %%fs:0, %0" : "=r"(pointer));
#else
  asm("mrs %0, tpidr_el0" : "=r"(pointer));
#endif
  return pointer;
}

struct Range {
  uintptr_t begin, end;
  bool holds(uintptr_t address) const { return address - begin < end - begin; }
};

// Whether the page that holds `address` can be read.
bool is_readable(uintptr_t address);
bool is_writable(uintptr_t address);

// Orders stores for a reader that may see this thread stopped at any instruction.
template <typename T>
void publish(T& field, T value) {
  __atomic_store(&field, &value, __ATOMIC_RELEASE);
}

template <typename T>
T observe(const T& field) {
  return __atomic_load_n(&field, __ATOMIC_ACQUIRE);
}

inline void compiler_barrier() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

constexpr uint64_t round_up(uint64_t value, uint64_t step) { return (value + step - 1) / step * step; }

void sleep_microseconds(long count);
uintptr_t page_size();

// A descriptor that is open only briefly: the runtime keeps none.
class File {
 public:
  explicit File(long fd) : fd_(fd) {}
  File(const char* path, int flags) : fd_(sys(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0600)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (fd_ >= 0) sys(SYS_close, fd_);
  }

  explicit operator bool() const { return fd_ >= 0; }
  long fd() const { return fd_; }
  long error() const { return fd_ < 0 ? -fd_ : 0; }
  uint64_t size() const;
  // As much of the file, from its start, as fits.
  std::string_view read(char* buffer, size_t capacity) const;
  // Appends. It refuses, rather than raise SIGXFSZ, what would pass RLIMIT_FSIZE.
  bool write(std::string_view bytes) const;

 private:
  long fd_;
};

uint64_t file_size_limit();
inline void remove_file(const char* path) { sys(SYS_unlinkat, AT_FDCWD, path, 0); }
inline bool rename_file(const char* from, const char* to) {
  return sys(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to) == 0;
}
inline bool file_exists(const char* path) { return sys(SYS_faccessat, AT_FDCWD, path, 0) == 0; }
// Makes every folder named before a slash in `path`.
void make_parent_folders(char* path);
void write_to_stderr(std::string_view text);

}  // namespace xraykit::runtime
