#include "launch/watcher/endings.h"

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <tuple>

#include "formats/recording.h"

namespace xraykit {
namespace {

// From <linux/pidfd.h> and the table of system calls, which are older than this on most build machines.
struct PidfdInfo {
  static constexpr uint64_t kExit = 1 << 3;

  uint64_t mask;
  uint64_t cgroup;
  uint32_t ids[11];
  int32_t wait_status;
};
constexpr unsigned long kGetPidfdInfo = _IOWR(0xff, 11, PidfdInfo);
constexpr long kPidfdOpen = 434;

}  // namespace

void Endings::watch(uint32_t pid) {
  const auto is_it = [&](const Watched& process) { return process.pid == pid && !process.recording; };
  if (pid != 0 && std::ranges::none_of(watched_, is_it)) add(pid, Descriptor());
}

void Endings::watch(uint32_t pid, const Descriptor& recording) {
  if (Descriptor copy(::dup(recording.get())); copy) add(pid, std::move(copy));
}

void Endings::add(uint32_t pid, Descriptor recording) {
  Descriptor pidfd(static_cast<int>(::syscall(kPidfdOpen, pid, 0)));
  PidfdInfo info{};
  if (pidfd && ::ioctl(pidfd.get(), kGetPidfdInfo, &info) == 0)
    watched_.push_back({pid, std::move(pidfd), std::move(recording)});
}

void Endings::sleep_for(std::chrono::nanoseconds time) {
  // With no events asked for, a pidfd wakes its reader once the process has been reaped.
  std::vector<pollfd> polled;
  for (const Watched& process : watched_) polled.push_back({.fd = process.pidfd.get()});
  const timespec timeout = {.tv_nsec = time.count()};
  ::ppoll(polled.data(), polled.size(), &timeout, nullptr);
  for (size_t index = polled.size(); index-- > 0;) {
    if (polled[index].revents == 0) continue;
    note(watched_[index]);
    watched_.erase(watched_.begin() + static_cast<ptrdiff_t>(index));
  }
}

void Endings::note(const Watched& process) const {
  PidfdInfo info = {.mask = PidfdInfo::kExit};
  if (::ioctl(process.pidfd.get(), kGetPidfdInfo, &info) != 0 || (info.mask & PidfdInfo::kExit) == 0) return;
  const uint32_t status = formats::recording::kHasEnded | static_cast<uint32_t>(info.wait_status);
  if (process.recording)
    std::ignore = ::pwrite(process.recording.get(), &status, sizeof status,
                           offsetof(formats::recording::Header, end_status));
  else
    std::ofstream(folder_ / std::to_string(process.pid)) << info.wait_status;
}

}  // namespace xraykit
