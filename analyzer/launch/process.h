// Facts about this machine's processes.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

namespace xraykit {

// When a process started, in clock ticks since boot, or 0 if it is gone.
uint64_t start_ticks(pid_t pid);

// The words of a process's "cmdline" or "environ", as it was started.
std::vector<std::string> started_with(pid_t pid, const char* file);

// Leaves the caller's session, and closes every descriptor. A runner waits for its pipes to close, and may
// signal a test's whole process group.
void detach();

// "PID-TICKS", which tells apart two processes that share a pid.
std::string process_identity(pid_t pid);

}  // namespace xraykit
