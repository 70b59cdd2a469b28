#include "launch/ctest/test_log.h"

#include <fmt/format.h>

#include <charconv>
#include <optional>

#include "support/words.h"

namespace xraykit {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

// The "3/12" of a line that starts "3/12 Testing: ".
std::optional<std::string_view> heading_counter(std::string_view text) {
  const size_t end = text.find_first_not_of("0123456789/");
  if (end == 0 || end == kNotFound || !text.substr(end).starts_with(" Testing: ")) return std::nullopt;
  return text.substr(0, end);
}

// Takes one test's block off the front. A test's output may hold anything, another ctest's log included, so
// the block ends only at a trailer with this test's name, and its time is the last one before that.
std::optional<LoggedTest> take_block(std::string_view& text) {
  const auto counter = heading_counter(text);
  if (!counter) return std::nullopt;
  const size_t name_start = counter->size() + std::string_view(" Testing: ").size();
  const size_t name_end = text.find(fmt::format("\n{} Test: ", *counter), name_start);
  if (name_end == kNotFound) return std::nullopt;
  LoggedTest test{.name = std::string(text.substr(name_start, name_end - name_start))};
  std::from_chars(counter->begin(), counter->end(), test.number);

  const size_t end = text.find(fmt::format("\n\"{}\" time elapsed: ", test.name), name_end);
  if (end == kNotFound) return std::nullopt;
  constexpr std::string_view kTime = "<end of output>\nTest time = ";
  if (const size_t time = text.substr(0, end).rfind(kTime); time != kNotFound) {
    std::from_chars(text.begin() + text.find_first_not_of(' ', time + kTime.size()), text.end(),
                    test.seconds);
    test.failed = text.substr(time, end - time).find("-\nTest Fail") != kNotFound;
  }
  text.remove_prefix(end);
  return test;
}

}  // namespace

std::vector<LoggedTest> parse_test_log(std::string_view text) {
  std::vector<LoggedTest> tests;
  for (size_t line_end = 0; (line_end = text.find('\n')) != kNotFound;) {
    const std::string_view line = text.substr(0, line_end);
    text.remove_prefix(line_end + 1);
    if (auto test = take_block(text)) tests.emplace_back(std::move(*test)).line_before = line;
  }
  return tests;
}

TestList::TestList(std::string_view text) {
  for (std::string& line : split_words(text, "\n")) lines_.insert(std::move(line));
}

bool TestList::contains(const LoggedTest& test) const {
  return lines_.contains(fmt::format("{}:{}", test.number, test.name.substr(0, test.name.find('\n'))));
}

}  // namespace xraykit
