#include "launch/ctest/test_log.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

namespace xraykit {
namespace {

std::string block(int number, std::string_view name, std::string_view output, double seconds) {
  return fmt::format(
      "{0}/9 Testing: {1}\n{0}/9 Test: {1}\nOutput:\n---\n{2}<end of output>\nTest time = {3:6.2f} sec\n---\n"
      "Test Passed.\n\"{1}\" end time: now\n\"{1}\" time elapsed: 00:00:00\n---\n\n",
      number, name, output, seconds);
}

TEST_CASE("another log in a test's output is not taken for tests") {
  const auto tests = parse_test_log("Start testing\n" + block(2, "outer", block(1, "inner", "", 7), 1.5) +
                                    block(1, "two\nlines", "no newline", 0));
  REQUIRE(tests.size() == 2);
  CHECK(tests[0].number == 2);
  CHECK(tests[0].name == "outer");
  CHECK(tests[0].seconds == 1.5);
  CHECK(tests[1].name == "two\nlines");
  CHECK(TestList("1:two\nlines\n").contains(tests[1]));
  CHECK_FALSE(TestList("1:outer\n").contains(tests[0]));
}

TEST_CASE("a log cut at any length gives the tests that it holds whole") {
  const std::string first = "Start testing\n" + block(1, "a", "", 1);
  const std::string log = first + block(2, "b", "", 2);
  for (size_t size = 0; size < log.size(); ++size) {
    const auto tests = parse_test_log(std::string_view(log).substr(0, size));
    CHECK(tests.size() >= (size >= first.size() ? 1 : 0));
    for (const LoggedTest& test : tests) CHECK(test.seconds == static_cast<double>(test.number));
  }
}

}  // namespace
}  // namespace xraykit
