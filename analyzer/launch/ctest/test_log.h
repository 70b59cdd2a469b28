// Reads the logs that ctest keeps in Testing/Temporary.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace xraykit {

// One execution of a test. The log's verdict is left out: it calls a skip, or a missing program, a pass.
struct LoggedTest {
  uint64_t number = 0;  // Differs between tests of one name, and not between repeats.
  std::string name;
  double seconds = 0;
};

// LastTest.log, in the order in which the tests ended.
std::vector<LoggedTest> parse_test_log(std::string_view text);

// LastTestsFailed.log or LastTestsDisabled.log.
class TestList {
 public:
  explicit TestList(std::string_view text = {});

  bool contains(const LoggedTest& test) const;

 private:
  std::set<std::string, std::less<>> lines_;
};

}  // namespace xraykit
