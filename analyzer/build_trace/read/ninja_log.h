#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace xraykit {

// One command that Ninja ran.
struct NinjaStep {
  std::vector<std::filesystem::path> outputs;  // Absolute.
  uint64_t start = 0;                          // Unix time in nanoseconds.
  uint64_t duration = 0;
};

// The latest step for each output in a .ninja_log, whichever run it belongs to. Damaged lines are skipped.
std::vector<NinjaStep> read_ninja_log(const std::filesystem::path& log);

}  // namespace xraykit
