// The options of a `meson test` command that bear on recording it.
#pragma once

#include <filesystem>
#include <string>

#include "support/words.h"

namespace xraykit::meson {

struct TestCommand {
  std::filesystem::path build_directory = ".";
  std::string wrapper;  // One word, which Meson splits as a shell would.
  std::string setup;
  std::string log_base = "testlog";
  bool benchmarks = false;
  bool debugger = false;
  bool rebuilds = true;
};

// `arguments` are the words after `test`.
TestCommand parse_test_command(const Words& arguments);

// For a value of --wrapper.
std::string shell_quoted(std::string_view word);

}  // namespace xraykit::meson
