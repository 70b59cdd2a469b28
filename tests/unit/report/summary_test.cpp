#include "report/summary.h"

#include <doctest/doctest.h>

#include "analysis/library_folding.h"
#include "analysis/open_stack.h"
#include "explain/findings.h"
#include "fixtures.h"
#include "report/run_builder.h"
#include "write/stack_text.h"

using namespace xraykit;
using namespace xraykit::fixtures;

namespace {

std::vector<Span> calls_of(Profile& profile, const std::vector<std::string>& outermost_first) {
  std::vector<Span> calls;
  for (const std::string& name : outermost_first) calls.push_back({.function = id_of(profile, name)});
  return calls;
}

TestProfile killed_in(const char* name, TestStatus status, const char* function) {
  Profile profile = profile_of({{"main", 1, 1000}});
  profile.processes[0].ending = Process::Ending::kAbrupt;
  profile.threads[0].tid = profile.processes[0].pid;
  profile.threads[0].open_stack = calls_of(profile, {"main", function});
  return {{.name = name, .status = status, .duration = 1000}, profile};
}

std::string summary_of(const std::vector<TestProfile>& tests, const ViewOptions& view = {}) {
  RunBuilder builder;
  for (const auto& [test, profile] : tests) builder.add(test, profile);
  const Run run = std::move(builder).finish({}, std::nullopt);
  Profile folded = run.profile;
  fold_library(folded);
  Explanations failures;
  for (size_t index = 0; index < tests.size(); ++index)
    if (run.tests[index].status == TestStatus::kFailed)
      failures.tests.push_back({run.tests[index], findings_of(run.tests[index], tests[index].profile)});
  return summarise(run, folded, failures, view);
}

}  // namespace

TEST_CASE("the summary of a small run") {
  TestProfile hung = killed_in("hung", TestStatus::kFailed, "wait");
  hung.test.timed_out = true;
  hung.test.duration = 2'000'000'000;
  const TestProfile slow = {
      {.name = "slow", .status = TestStatus::kPassed, .duration = 9'000'000},
      profile_of({{"main"}, {"main;parse", 1200, 1'000'000}, {"main;parse;std::sort", 1200, 7'000'000}})};
  CHECK(
      summary_of({slow, hung, killed_in("death_test", TestStatus::kPassed, "die")}) ==
      "xraykit: 3 tests (1 failed), 2.01 s, 2,403 calls; the tracer's estimated share of traced time is 10%\n"
      "Slowest tests:\n"
      "   2.00 s  hung        timed out, 1 call\n"
      "  9.00 ms  slow        2,401 calls\n"
      "  1.00 us  death_test  1 call\n"
      "Hottest functions, by net self time with their library calls:\n"
      "  7.20 ms  100%  1,200x  parse\n"
      "  1.80 us   <1%      3x  main\n"
      "hung timed out:\n"
      "  [the main thread, stopped]\n"
      "    wait <- main\n");
  CHECK(summary_of({slow}, {.unfold = true}).contains("88%  1,200x  std::sort"));
}

TEST_CASE("a run in which everything crashes alike still has a short summary") {
  const std::string summary =
      summary_of(std::vector(500, killed_in("t\x1b[2J", TestStatus::kFailed, "set_up")));
  CHECK(std::ranges::count(summary, '\n') < 15);
  CHECK(summary.contains("and 497 more stopped:\n  [the main thread, stopped]\n    set_up <- main\n"));
  CHECK(!summary.contains('\x1b'));
}

TEST_CASE("the summary says when counts are lower bounds") {
  TestProfile test = {{.name = "t"}, profile_of({{"main"}})};
  test.profile.notes.add({"ring", "the ring wrapped", 0, true});
  CHECK(summary_of({test}).contains("Counts are lower bounds: the ring wrapped"));
}

TEST_CASE("a stack line keeps the library call that the project made, and shows recursion once") {
  Profile profile;
  const auto line = [&](const std::vector<std::string>& calls, ViewOptions view = {}) {
    return stack_line(stack_of(calls_of(profile, calls), profile.functions), view);
  };
  CHECK(line({"main", "testing::Run", "f", "f", "f", "std::at", "std::check"}) == "std::at <- f x3 <- main");
  CHECK(line({"main", "std::at", "std::check"}, {.unfold = true}) == "std::check <- std::at <- main");
  CHECK(line({"std::a", "std::b"}) == "std::b <- std::a");
  CHECK(line({"main", "a", "b", "a", "b", "a", "b", "a", "b", "a", "b"}) ==
        "b <- a <- those 2 again x4 <- main");
  CHECK(line({"main", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j"}) ==
        "j <- i <- h <- g <- f <- e <- d <- (3 more) <- main");
}

TEST_CASE("names stay text in Markdown") {
  const Table table = {"Title", {"N", "Name"}, 1, {{"1", "<b>|`[x](y) _a_b_ *"}}};
  CHECK(table.markdown() ==
        "### Title\n\n| N | Name |\n|--:|---|\n"
        "| 1 | <code>&#60;b&#62;&#124;&#96;&#91;x&#93;(y) &#95;a_b&#95; &#42;</code> |\n");
}
