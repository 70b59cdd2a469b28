#include "analysis/repeats.h"

#include <doctest/doctest.h>

#include <random>

using namespace xraykit;

TEST_CASE("repeats are collapsed") {
  const std::vector<std::string_view> calls = {"x", "a", "b", "b", "a", "b", "b", "a", "c", "c"};
  LastCalls collapsed;
  append_collapsed(collapsed, calls);
  CHECK(collapsed == LastCalls{{{"x"}}, {{"a", "b", "b"}, 2}, {{"a"}}, {{"c"}, 2}});
}

TEST_CASE("collapsed calls expand to what they were") {
  std::minstd_rand random(16);  // NOLINT(bugprone-random-generator-seed): the same inputs each time.
  for (int round = 0; round < 500; ++round) {
    std::vector<std::string_view> calls(random() % 80), expanded;
    for (std::string_view& call : calls) call = std::string_view("abc").substr(random() % (1 + round % 3), 1);
    LastCalls collapsed;
    append_collapsed(collapsed, calls);
    for (const auto& [functions, times] : collapsed)
      for (uint64_t time = 0; time < times; ++time)
        expanded.insert(expanded.end(), functions.begin(), functions.end());
    REQUIRE(expanded == calls);
  }
}
