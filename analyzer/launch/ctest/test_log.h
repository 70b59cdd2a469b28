// Reads the logs that ctest keeps in Testing/Temporary.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace xraykit {

// One execution of a test.
struct LoggedTest {
  uint64_t number = 0;  // Differs between tests of one name, and not between repeats.
  std::string name;
  double seconds = 0;       // In steps of 10 ms.
  bool failed = false;      // The log says the opposite of a test that was skipped, or could not be started.
  std::string line_before;  // For the latter, it has the reason.
};

// LastTest.log, in the order in which the tests ended.
std::vector<LoggedTest> parse_test_log(std::string_view text);

// LastTestsFailed.log or LastTestsDisabled.log.
class TestList {
 public:
  TestList() = default;
  explicit TestList(std::string_view text);

  bool contains(const LoggedTest& test) const;

 private:
  std::set<std::string, std::less<>> lines_;
};

}  // namespace xraykit
