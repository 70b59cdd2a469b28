// Meson does not tell a test its name, so our wrapper notes how it was called, and that identifies the test.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace xraykit::meson {

// Meson appends this to a GoogleTest's command, after it has logged that.
inline constexpr std::string_view kGoogleTestOutput = "--gtest_output=";

using Environment = std::map<std::string, std::string>;

struct Invocation {
  std::vector<std::string> command;
  Environment environment;
  std::filesystem::path directory;
};

// One start of one test.
struct Launch {
  Invocation invocation;
  uint32_t meson_pid = 0;
  std::filesystem::path recordings;
};

Environment own_environment();

// Whether this is the last test that meson/ adds, which is ours and not the project's.
inline bool is_report_command(const std::vector<std::string>& command) {
  return command.size() > 1 && command[1] == "meson-report";
}

// Notes this process as a launch of `command`, and returns the folder that it should record into.
std::filesystem::path note_launch(const std::filesystem::path& run_folder,
                                  const std::vector<std::string>& command);

// In the order that Meson started them.
std::vector<Launch> read_launches(const std::filesystem::path& run_folder);

// Equal for a launch and for its entry in Meson's log, which has no working directory.
size_t fingerprint(const Invocation& invocation);

}  // namespace xraykit::meson
