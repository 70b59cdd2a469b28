// Learns how processes ended, which one that is killed cannot record, and ctest's log does not say.
//
// Only a parent is told that, except through a pidfd, from Linux 6.15 on. On older kernels this learns
// nothing.
#pragma once

#include <poll.h>

#include <chrono>
#include <filesystem>
#include <vector>

#include "support/descriptor.h"

namespace xraykit {

class Endings {
 public:
  explicit Endings(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // For a test's first process, whose status goes into the folder.
  void watch(uint32_t pid);
  // For any traced one, whose status goes into its recording.
  void watch(uint32_t pid, const Descriptor& recording);
  // Sleeps, but notes each ending as it comes: the report may begin a moment later.
  void sleep_for(std::chrono::nanoseconds time);

 private:
  struct Watched {
    uint32_t pid;
    Descriptor pidfd, recording;
  };

  void add(uint32_t pid, Descriptor recording);
  void note(const Watched& process) const;

  std::filesystem::path folder_;
  std::vector<Watched> watched_;
};

}  // namespace xraykit
