#include "launch/process.h"

#include <fstream>
#include <sstream>

namespace xraykit {

uint64_t start_ticks(pid_t pid) {
  constexpr size_t kStartField = 19;  // Counted from the end of the name, which may hold spaces.
  std::string status;
  std::getline(std::ifstream("/proc/" + std::to_string(pid) + "/stat"), status, '\0');
  std::istringstream fields(status.substr(status.rfind(')') + 1));
  for (size_t skipped = 0; skipped < kStartField; ++skipped) fields >> status;
  uint64_t ticks = 0;
  fields >> ticks;
  return ticks;
}

std::string process_identity(pid_t pid) {
  return std::to_string(pid) + '-' + std::to_string(start_ticks(pid));
}

}  // namespace xraykit
