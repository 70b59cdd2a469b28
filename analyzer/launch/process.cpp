#include "launch/process.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>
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

std::vector<std::string> started_with(pid_t pid, const char* file) {
  std::ifstream text("/proc/" + std::to_string(pid) + '/' + file);
  std::vector<std::string> words;
  for (std::string word; std::getline(text, word, '\0');) words.push_back(word);
  return words;
}

void detach() {
  ::setsid();
  std::vector<int> descriptors;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator("/proc/self/fd"))
    descriptors.push_back(std::stoi(path.filename()));
  for (const int descriptor : descriptors) ::close(descriptor);
  sigset_t none{};
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);
}

std::string process_identity(pid_t pid) {
  return std::to_string(pid) + '-' + std::to_string(start_ticks(pid));
}

}  // namespace xraykit
