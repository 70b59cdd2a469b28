#include "runtime/core/sandboxing.h"

#include <linux/seccomp.h>
#include <sys/prctl.h>

#include "runtime/base/clock.h"
#include "runtime/base/scheduler.h"
#include "runtime/base/startup.h"
#include "runtime/core/gate.h"
#include "runtime/core/options.h"

namespace xraykit::runtime {
namespace {

// A record of the file, which its instructions follow.
struct LeftFilter {
  uint32_t pid, length;
};

const char* file_of_filters(std::string_view directory) {
  static Path path;
  return (path.clear() << directory << "/.sandbox").c_str();
}

void leave_for_exec(const sock_fprog& filter) {
  if (g_options.directory.empty()) return;
  const File file(file_of_filters(g_options.directory), O_WRONLY | O_CREAT | O_APPEND);
  const size_t size = sizeof(LeftFilter) + filter.len * sizeof(sock_filter);
  char* const record = allocate<char>(size);
  if (record == nullptr) return;
  *reinterpret_cast<LeftFilter*>(record) = {g_process.pid, filter.len};
  __builtin_memcpy(record + sizeof(LeftFilter), filter.filter, size - sizeof(LeftFilter));
  file.write({record, size});
  release(record, size);
}

// Takes now whatever will take a system call later.
void enter_sandbox(const sock_fprog& filter, bool keeps_counter, uintptr_t slot) {
  {
    const Gate opens_recording(slot);
  }
  const Locked locked;
  if (g_process.sink != nullptr) g_process.sink->expect_sandbox();
  if (g_process.before_sandbox != nullptr) g_process.before_sandbox();
  set_memory_aside();
  g_clock.expect_sandbox(keeps_counter);
  leave_for_exec(filter);
  obey_filter(filter.filter, filter.len);
}

// In a sandbox there may be no way to ask.
bool may_read(const void* address) {
  return address != nullptr && (g_is_sandboxed || is_readable(reinterpret_cast<uintptr_t>(address)));
}

void before_filter(uint64_t address, uintptr_t slot) {
  // Libraries pass a bad address to ask whether filters are supported.
  const auto* filter = reinterpret_cast<const sock_fprog*>(address);
  if (may_read(filter) && filter->len != 0 && filter->len <= BPF_MAXINSNS && may_read(filter->filter))
    enter_sandbox(*filter, true, slot);
}

// Strict mode allows the runtime nothing, not even the processor's counter.
void before_strict_mode(uintptr_t slot) {
  sock_filter refuse = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL);
  enter_sandbox({1, &refuse}, false, slot);
}

bool descends_from(uint32_t ancestor) {
  ProcessIds ids = process_ids("self");
  for (Text<16> parent; ids.own != 0 && ids.own != ancestor;) ids = process_ids(parent.clear() << ids.parent);
  return ids.own != 0;
}

}  // namespace

void before_prctl(const uint64_t* arguments, uintptr_t slot) {
  const auto option = static_cast<int>(arguments[0]), mode = static_cast<int>(arguments[1]);
  if (option == PR_SET_SECCOMP && mode == SECCOMP_MODE_FILTER) before_filter(arguments[2], slot);
  if (option == PR_SET_SECCOMP && mode == SECCOMP_MODE_STRICT) before_strict_mode(slot);
  if (option == PR_SET_TSC && mode == PR_TSC_SIGSEGV) g_clock.expect_sandbox(false);
}

void before_seccomp(const uint64_t* arguments, uintptr_t slot) {
  const auto operation = static_cast<uint32_t>(arguments[0]), flags = static_cast<uint32_t>(arguments[1]);
  if (operation == SECCOMP_SET_MODE_FILTER) before_filter(arguments[2], slot);
  // With flags it fails, which is how libseccomp asks whether the call exists.
  if (operation == SECCOMP_SET_MODE_STRICT && flags == 0) before_strict_mode(slot);
}

void inherit_filters() {
  const std::string_view directory = environment("XRAYKIT_DIR");
  if (directory.empty()) return;
  const File file(file_of_filters(directory), O_RDONLY);
  for (LeftFilter left; file && sys(SYS_read, file.fd(), &left, sizeof left) == sizeof left;) {
    static sock_filter program[BPF_MAXINSNS];
    const auto size = static_cast<long>(left.length * sizeof *program);
    if (left.length > BPF_MAXINSNS || sys(SYS_read, file.fd(), program, size) != size) return;
    if (descends_from(left.pid)) obey_filter(program, left.length);
  }
}

}  // namespace xraykit::runtime
