#include "support/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

namespace xraykit {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kInterval{200};
constexpr const char* kEraseLine = "\r\033[K";

}  // namespace

Progress::Progress(std::string label, size_t steps)
    : label_(std::move(label)),
      steps_(steps),
      on_terminal_(::isatty(STDERR_FILENO) != 0),
      next_update_(Clock::now() + kInterval) {}

Progress::~Progress() {
  if (shown_) std::fputs(kEraseLine, stderr);
}

void Progress::advance_to(size_t step) {
  if (!on_terminal_ || step >= steps_ || Clock::now() < next_update_) return;
  next_update_ = Clock::now() + kInterval;
  shown_ = true;
  std::fputs(fmt::format("{}xraykit: {} {}%\r", kEraseLine, label_, step * 100 / steps_).c_str(), stderr);
}

}  // namespace xraykit
