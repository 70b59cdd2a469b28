// A build directory as it is now: the compiler's traces and Ninja's steps, without those of files that have
// since left the build.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace xraykit {

// The making of one file. Paths are absolute, and empty where unknown.
struct BuildJob {
  enum class Kind : uint8_t { kCompile, kLink, kOther };

  Kind kind = Kind::kCompile;
  std::filesystem::path output;
  std::filesystem::path source;
  std::filesystem::path directory;  // Where its command ran.
  std::filesystem::path trace;      // A file that looks like its time trace.
  bool logged = false;              // Ninja's log has it, and gave these two, in nanoseconds:
  uint64_t start = 0;               // Unix time.
  uint64_t duration = 0;
  bool orphan = false;  // Only its trace speaks for it: no object or no rule, where those beside it have one.
};

// In order of path. `own_output` is left out. Throws if `directory` cannot be listed.
std::vector<BuildJob> find_build_jobs(const std::filesystem::path& directory,
                                      const std::filesystem::path& own_output);

}  // namespace xraykit
