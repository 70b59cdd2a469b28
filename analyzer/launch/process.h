// Facts about this machine's processes.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

namespace xraykit {

// When a process started, in clock ticks since boot, or 0 if it is gone.
uint64_t start_ticks(pid_t pid);

// "PID-TICKS", which tells apart two processes that share a pid.
std::string process_identity(pid_t pid);

}  // namespace xraykit
