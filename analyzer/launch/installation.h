// Where the rest of xraykit is, seen from the running binary. A build tree has the same layout as an install.
#pragma once

#include <filesystem>

namespace xraykit {

std::filesystem::path analyzer_executable();

// The runtime archive for this machine's processor.
std::filesystem::path native_runtime_archive();

// Holds the runtime's sources, its public headers and the flag table.
std::filesystem::path runtime_source_directory();

// Has ctest give each test a folder to record into.
std::filesystem::path ctest_naming_script();

// Does the same under Meson.
std::filesystem::path meson_test_wrapper();

}  // namespace xraykit
