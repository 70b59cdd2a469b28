#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "launch/meson/command_line.h"
#include "launch/meson/results.h"

namespace xraykit::meson {
namespace {

Test declare(std::string name, Words command, Environment environment = {}, std::string suite = "p") {
  return {std::move(name), {std::move(suite)}, {std::move(command), std::move(environment)}};
}

Words names(const TestList& list, const Invocation& seen, const std::string& logged_name = "") {
  Words found;
  for (const size_t index : list.identify(seen, logged_name)) found.push_back(list.unique_name(index));
  return found;
}

TEST_CASE("meson test's options are read in each spelling that Meson takes") {
  const TestCommand command = parse_test_command({"name", "-Cout", "--wrap", "valgrind -q", "--setup=p:s",
                                                  "--test-args", "--gdb", "--bench", "--", "-Cno"});
  CHECK(command.build_directory == "out");
  CHECK(command.wrapper == "valgrind -q");
  CHECK(command.setup == "p:s");
  CHECK(command.benchmarks);
  CHECK_FALSE(command.debugger);
  CHECK(parse_test_command({"--no-suite", "a", "--suite=b", "--list", "--gdb-path=c"}).rebuilds);
  CHECK(parse_test_command({"-C"}).build_directory.empty());
}

TEST_CASE("a test is found between wrappers and added arguments, by its longest command") {
  const TestList list(
      {declare("short", {"/t"}), declare("long", {"/t", "a"}), declare("other", {"/t", "a", "b", "c"})}, {});
  CHECK(names(list, {{"qemu", "-L", "/x", "/t", "a", "b"}}) == Words{"long"});
  CHECK(names(list, {{"/t", "b"}}) == Words{"short"});
  CHECK(names(list, {{"/u"}}).empty());
}

TEST_CASE("variables tell tests apart, unless every test inherits them") {
  const std::vector tests = {declare("plain", {"/t"}), declare("path", {"/t"}, {{"PATH", "/a"}}),
                             declare("locale", {"/t"}, {{"LANG", "C"}})};
  const Environment inherited = {{"PATH", "/a/bin"}, {"LANG", "C.UTF-8"}};
  const TestList list(tests, inherited);
  CHECK(names(list, {{"/t"}, inherited}) == Words{"plain"});
  CHECK(names(list, {{"/t"}, {{"PATH", "/a:/a/bin"}, {"LANG", "C.UTF-8"}}}) == Words{"path"});
  CHECK(names(list, {{"/t"}, {{"PATH", "/a/bin"}, {"LANG", "C"}}}) == Words{"locale"});
  CHECK(names(TestList(tests, {{"LANG", "C"}}), {{"/t"}, {{"LANG", "C"}}}) == Words{"plain", "locale"});
}

TEST_CASE("a repeated name gets its suite or a number, under any of Meson's ways to show it") {
  const TestList list(
      {declare("t", {"/1"}, {}, "p:a"), declare("t", {"/2"}, {}, "sub"), declare("t", {"/3"}, {}, "sub")},
      {});
  CHECK(names(list, {}, "p:a / t") == Words{"p:a / t"});
  CHECK(names(list, {}, "a - p:t") == Words{"p:a / t"});
  CHECK(names(list, {{"/3"}}, "sub:t") == Words{"sub / t (2)"});
  CHECK(names(list, {{"/2"}}, "a form yet to come") == Words{"sub / t"});
}

TEST_CASE("tests alike in every way keep their own verdicts, in whatever order they start") {
  std::mt19937 random(5);
  for (int round = 0; round < 20; ++round) {
    std::vector<Test> tests;
    for (int index = 0; index < 30; ++index)
      tests.push_back(declare(std::to_string(index), {"/t" + std::to_string(random() % 3)}));
    const TestList list(tests, {});
    std::ranges::shuffle(tests, random);
    std::vector<Launch> launches;
    std::vector<LoggedTest> log;
    for (const Test& test : tests) {
      launches.push_back({.invocation = test.declared, .recordings = "of " + test.name});
      log.push_back({.name = test.name,
                     .result = std::stoi(test.name) % 2 ? "TIMEOUT" : "EXPECTEDFAIL",
                     .fingerprint = fingerprint(test.declared)});
    }
    const std::vector<TestRun> results = gather_results(list, launches, log);
    REQUIRE(results.size() == tests.size());
    for (size_t index = 0; index < results.size(); ++index) {
      CHECK(results[index].recordings == "of " + std::to_string(index));
      CHECK(results[index].status == (index % 2 ? TestStatus::kFailed : TestStatus::kPassed));
    }
  }
}

}  // namespace
}  // namespace xraykit::meson
