// Shares out the recordings in one folder among the times that its test ran.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace xraykit {

// The processes that descend from one child of ctest.
struct Round {
  uint32_t test_pid = 0;
  bool exited = false;  // That child was traced, and was not killed.
  uint64_t end = 0;
  std::vector<std::filesystem::path> files;
};

// In the order in which ctest logs them.
std::vector<Round> find_rounds(const std::filesystem::path& folder, uint32_t ctest_pid);

}  // namespace xraykit
