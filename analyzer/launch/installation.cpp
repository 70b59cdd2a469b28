#include "launch/installation.h"

#include "support/error.h"

namespace xraykit {
namespace {

std::filesystem::path installed(const char* relative) {
  const std::filesystem::path path = analyzer_executable().parent_path().parent_path() / relative;
  if (!exists(path))
    throw Error("'{}' is missing; install xraykit again, and move its bin, lib and share only together",
                path.string());
  return path;
}

}  // namespace

std::filesystem::path analyzer_executable() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::filesystem::path native_runtime_archive() { return installed("lib/xraykit/libxraykit_runtime.a"); }

std::filesystem::path runtime_source_directory() { return installed("share/xraykit/runtime"); }

std::filesystem::path ctest_naming_script() { return installed("share/xraykit/cmake/ctest/NameTests.cmake"); }

std::filesystem::path meson_test_wrapper() { return installed("lib/xraykit/xraykit-wrap"); }

}  // namespace xraykit
