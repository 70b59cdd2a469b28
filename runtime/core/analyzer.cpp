#include "runtime/core/analyzer.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "runtime/base/lock.h"
#include "runtime/base/memory.h"
#include "runtime/core/options.h"

namespace xraykit::runtime {
namespace {

const char* g_linked_path;

bool is_executable(const char* path) { return sys(SYS_faccessat, AT_FDCWD, path, X_OK) == 0; }

const char* find_analyzer() {
  if (!g_options.analyzer.empty() && is_executable(g_options.analyzer.data()))
    return g_options.analyzer.data();
  if (g_linked_path != nullptr) return g_linked_path;
  static Path candidate;
  for (std::string_view folders = g_options.search_path; !folders.empty();) {
    const std::string_view folder = take_field(folders, ':');
    candidate.clear() << folder << "/xraykit";
    if (!folder.empty() && is_executable(candidate.c_str())) return candidate.c_str();
  }
  return nullptr;
}

// A copy of this process that runs no atfork handlers.
long split_process(int exit_signal) {
  return sys(SYS_clone, exit_signal, nullptr, nullptr, nullptr, nullptr);
}

bool succeeded(long child) {
  int status = -1;
  while (child > 0 && sys(SYS_wait4, child, &status, __WALL, nullptr) == -EINTR) continue;
  return status == 0;
}

// Any process that has called exec sends SIGCHLD when it ends. This one never does, so it can take that
// signal in the program's place.
[[noreturn]] void supervise(const char** arguments, const File& output, const File& errors) {
  const uint64_t default_action[4] = {};
  sys(SYS_rt_sigaction, SIGCHLD, default_action, nullptr, 8);
  const long child = split_process(SIGCHLD);
  if (child == 0) {
    // Either descriptor may itself be 1 or 2, if the program closed those.
    const long out = sys(SYS_fcntl, output.fd(), F_DUPFD, 3), err = sys(SYS_fcntl, errors.fd(), F_DUPFD, 3);
    sys(SYS_dup3, out, STDOUT_FILENO, 0);
    sys(SYS_dup3, err, STDERR_FILENO, 0);
    const char* no_variables[] = {nullptr};
    sys(SYS_execve, arguments[0], arguments, no_variables);
  }
  for (;;) sys(SYS_exit_group, succeeded(child) ? 0 : 1);
}

}  // namespace

void suggest_analyzer(const char* path) {
  if (g_linked_path == nullptr && path != nullptr && is_executable(path)) g_linked_path = keep(path).data();
}

bool run_analyzer(const char** arguments, const File& output, std::string_view purpose) {
  const Locked locked;
  arguments[0] = find_analyzer();
  if (arguments[0] == nullptr) {
    complain("cannot find the analyzer, which is needed for ", purpose,
             "; put xraykit on PATH or name it in XRAYKIT_ANALYZER");
    return false;
  }
  const File errors = scratch_file();
  long supervisor = split_process(0);
  if (supervisor == -EINVAL) supervisor = split_process(SIGCHLD);  // qemu-user has no silent children.
  if (supervisor == 0) supervise(arguments, output, errors);
  if (succeeded(supervisor)) return true;
  char message[512];
  complain("'", arguments[0], "' failed, and is needed for ", purpose);
  write_to_stderr(errors.read(message, sizeof message));
  return false;
}

}  // namespace xraykit::runtime
