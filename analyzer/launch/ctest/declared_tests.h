// What cmake/ctest/NameTests.cmake noted of each test as ctest read it.
//
// The file has lines of "KIND xNAME xVALUE", with name and value in hexadecimal:
//   test                          a test, and the directory that declares it
//   moved                         the earlier tests of that name add the value to their folder's name
//   TIMEOUT, TIMEOUT_AFTER_MATCH  that property, for the tests of that name so far
//   FIXTURES_..., DEPENDS         likewise
//   namesake                      a directory that has a test of that name, though ctest may not read it
//   discovered                    the TIMEOUT of some tests whose names are not known
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "launch/ctest/test_log.h"

namespace xraykit {

inline constexpr std::string_view kDeclaredTests = "declared";  // In the run's folder.

struct DeclaredTest {
  std::string name;  // With its directory or a number, if other tests have the same.
  std::filesystem::path directory;
  std::filesystem::path recordings;
  std::optional<double> time_limit;  // Zero for none. Absent where ctest's default holds.
  bool is_fixture = false;
  std::vector<std::string> provides, needs;
  std::vector<double> further_limits;  // These hold only sometimes.
};

class DeclaredTests {
 public:
  explicit DeclaredTests(const std::filesystem::path& run_folder);

  const std::vector<DeclaredTest>& all() const { return tests_; }
  DeclaredTest find(const LoggedTest& logged) const;

 private:
  void take_line(std::string_view kind, const std::string& name, const std::string& value);
  void name_apart(const std::string& name, const std::vector<size_t>& namesakes);

  std::filesystem::path run_folder_;
  std::vector<DeclaredTest> tests_;  // In the order of ctest's numbers.
  std::map<std::string, std::vector<size_t>> by_name_;
  std::multimap<std::string, std::filesystem::path> homes_of_namesakes_;
  std::vector<double> discovered_limits_;
};

}  // namespace xraykit
