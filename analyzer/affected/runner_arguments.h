// Turns a selection into the arguments that make a test runner run it.
//
// Where the runner allows, they name the tests to leave out. Then a test that the report does not know still
// runs, and so does one for which a command line has no room.
#pragma once

#include "affected/selection.h"

namespace xraykit {

Words ctest_arguments(const std::vector<Test>& tests, const Selection& selection);

// Meson cannot leave tests out by name, so this reads the list of its build directory.
Words meson_arguments(const std::vector<Test>& tests, const Selection& selection,
                      const std::filesystem::path& build);

// `framework` is "gtest", "doctest" or "catch2".
Words case_arguments(const std::vector<Test>& tests, const Selection& selection, const std::string& binary,
                     std::string_view framework);

// The names of the tests that a CMake or Meson build directory has now.
Words tests_of_build(const std::filesystem::path& build);

}  // namespace xraykit
