#include "launch/process.h"

#include <chrono>
#include <fstream>
#include <string>

#include "launch/cc/words.h"

namespace xraykit {

uint64_t monotonic_now() {
  return static_cast<uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

uint64_t start_ticks(pid_t pid) {
  constexpr size_t kStartField = 19;  // Counted from the end of the name, which may hold spaces.
  std::string status;
  std::getline(std::ifstream("/proc/" + std::to_string(pid) + "/stat"), status, '\0');
  const Words fields = split_words(std::string_view(status).substr(status.rfind(')') + 1));
  return fields.size() > kStartField ? std::stoull(fields[kStartField]) : 0;
}

}  // namespace xraykit
