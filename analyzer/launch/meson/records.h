// The JSON that Meson leaves in a build directory: what it will run, and what it ran.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "launch/meson/invocation.h"

namespace xraykit::meson {

struct Test {
  std::string name;
  std::vector<std::string> suites;  // Each is "project" or "project:suite".
  Invocation declared;              // With only the variables that the test sets.
};

struct LoggedTest {
  std::string name;    // As Meson shows it, which varies with its version.
  std::string result;  // "OK", "TIMEOUT" and so on.
  double started = 0;  // Seconds since 1970.
  double seconds = 0;
  size_t fingerprint = 0;
  int return_code = 0;  // For a signal, its number below zero.
};

bool is_build_directory(const std::filesystem::path& path);

std::vector<Test> read_tests(const std::filesystem::path& build_directory, bool benchmarks);

std::filesystem::path read_source_directory(const std::filesystem::path& build_directory);

// Every meson.build, and whatever else makes Meson configure again.
std::vector<std::filesystem::path> read_build_files(const std::filesystem::path& build_directory);

// In the order of starting. Fingerprints leave out the first `wrapper_words` of each command.
std::vector<LoggedTest> read_log(const std::filesystem::path& log, size_t wrapper_words);

}  // namespace xraykit::meson
