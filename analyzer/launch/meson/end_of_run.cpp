#include "launch/meson/end_of_run.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "launch/process.h"

namespace xraykit::meson {
namespace {

namespace fs = std::filesystem;

constexpr int kLease = 3;  // The descriptor, above the standard ones.

// Its name varies with the test setup, as does that of the JSON log, which Meson has open from the start.
fs::path junit_log_of(pid_t meson) {
  std::error_code gone;
  for (const fs::path& descriptor : fs::directory_iterator("/proc/" + std::to_string(meson) + "/fd", gone))
    if (fs::path log = fs::read_symlink(descriptor, gone);
        log.extension() == ".json" && log.parent_path().filename() == "meson-logs")
      return log.replace_extension(".junit.xml");
  return {};
}

// Without a lease, the descriptor is a harmless one.
void take_lease(pid_t meson) {
  std::signal(SIGIO, SIG_IGN);
  for (int standard = 0; standard < kLease; ++standard) ::open("/dev/null", O_RDWR);
  ::open(junit_log_of(meson).c_str(), O_RDONLY | O_CREAT, 0666);
  if (::fcntl(kLease, F_SETLEASE, F_RDLCK) != 0) ::dup2(STDIN_FILENO, kLease);
}

// With Meson's environment: the test's may lead the analyzer to the project's own, sanitized libraries.
void become_awaiter(const fs::path& build_directory, pid_t meson) {
  const fs::path analyzer = fs::read_symlink("/proc/self/exe").parent_path() / "../../bin/xraykit";
  std::vector<std::string> variables = started_with(meson, "environ");
  std::vector<char*> environment;
  for (std::string& variable : variables) environment.push_back(variable.data());
  environment.push_back(nullptr);
  ::execle(analyzer.c_str(), "xraykit", "meson-await", build_directory.c_str(), std::to_string(meson).c_str(),
           nullptr, environment.data());
}

ino_t identity_of(const fs::path& folder) {
  struct stat status{};
  return ::stat(folder.c_str(), &status) == 0 ? status.st_ino : 0;
}

}  // namespace

void start_awaiting(const fs::path& build_directory, pid_t meson) {
  if (const pid_t parent = ::fork(); parent != 0) {
    while (parent > 0 && ::waitpid(parent, nullptr, 0) < 0 && errno == EINTR) continue;
    return;
  }
  try {
    detach();
    take_lease(meson);
    if (::fork() == 0) become_awaiter(build_directory, meson);
  } catch (const std::exception&) {
    ::_exit(1);
  }
  ::_exit(0);
}

bool await_end(const fs::path& run_folder, pid_t meson) {
  sigset_t lease_break{};
  sigemptyset(&lease_break);
  sigaddset(&lease_break, SIGIO);
  sigprocmask(SIG_BLOCK, &lease_break, nullptr);
  ::fcntl(kLease, F_SETOWN, ::getpid());
  const bool has_lease = ::lseek(kLease, 1, SEEK_SET) == 1;  // /dev/null stays at zero.
  const ino_t folder = identity_of(run_folder);
  const uint64_t meson_start = start_ticks(meson);
  for (const timespec pause = {.tv_nsec = 20'000'000}; folder != 0 && identity_of(run_folder) == folder;
       sigtimedwait(&lease_break, nullptr, &pause))
    if ((has_lease && ::fcntl(kLease, F_GETLEASE) == F_UNLCK) || meson_start == 0 ||
        start_ticks(meson) != meson_start)
      return true;
  return false;
}

void let_meson_end() { ::fcntl(kLease, F_SETLEASE, F_UNLCK); }

}  // namespace xraykit::meson
