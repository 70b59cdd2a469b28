#include <doctest/doctest.h>

#include "fixtures.h"
#include "read/report_folder.h"
#include "report/merge.h"
#include "support/error.h"
#include "write/profile_json.h"

using namespace xraykit;
using namespace xraykit::fixtures;

namespace {

// As the first release writes it. Never edit this: people have such files stored.
constexpr std::string_view kVersion1 = R"({"format":"xraykit-profile","version":1,
"test":{"name":"parser","status":"failed","timed_out":true,"duration_ns":900},
"notes":[{"key":"k","text":"things","count":2,"lower_bound":false}],
"processes":[{"name":"prog","pid":5,"parent_pid":4,"ending":"abrupt","start_ns":100,"end_ns":600,"instrumentation":"sleds"}],
"functions":[{"symbol":"main","latency":[[500,1]]},
{"symbol":"_ZL1fv","name":"f[]","file":"a.cpp","line":3,"local":true,"latency":[[40,10]]}],
"threads":[{"process":0,"tid":5,"name":"prog",
"nodes":[[0,0,1,1,1,500,20,500,500],[1,1,10,4,0,400,100,30,50]],
"folded":[],"timeline":[[100,500,0,0],[110,50,1,1]],"open_stack":[[100,500,0,0]],
"marks":[{"time_ns":120,"name":"go"}]}]})";

std::string edited(std::string_view from, std::string_view to) {
  std::string text(kVersion1);
  return text.replace(text.find(from), from.size(), to);
}

TestProfile read(std::string_view json) {
  const Scratch scratch;
  write_text(scratch / "profile.json.gz", json);
  return read_profile_json(scratch / "profile.json.gz");
}

std::string stored_form(const TestProfile& stored) {
  const Scratch scratch;
  Output out(scratch / "profile.json");
  write_profile_json(stored.test, stored.profile, {}, out);
  out.commit();
  return read_text(scratch / "profile.json");
}

}  // namespace

TEST_CASE("a version 1 profile opens, also with what a later release may add") {
  for (const std::string& json :
       {std::string(kVersion1), "\xef\xbb\xbf" + edited("\n", "\r\n\r\n"), edited("30,50]", "30,50,99]"),
        edited(R"("line":3)", R"("line":3,"kind":"lambda","colour":{})")}) {
    const auto [test, profile] = read(json);
    CHECK(test.name == "parser");
    CHECK(test.status == TestStatus::kFailed);
    CHECK(profile.processes.at(0).ending == Process::Ending::kAbrupt);
    CHECK(figures_of(profile) == Figures{{"main", {1, 1, 500, 100, 80}}, {"f[]", {10, 4, 400, 400, 300}}});
    CHECK(account_functions(profile).at(1).p50 == 40);
    CHECK(profile.threads.at(0).timeline.at(1) == Span{110, 50, 1, 1});
  }
}

TEST_CASE("a profile survives being stored") {
  std::mt19937 random(3);
  TestProfile original = {{.name = "a \"test\"\n", .case_of = "binary", .duration = 5},
                          random_profile(random, 3)};
  Thread& thread = original.profile.threads[0];
  thread.tree[thread.tree.child(1, id_of(original.profile, "never timed"))].stats.count = 1;
  thread.pathless.push_back({1, 2, {.count = 3, .total = 9}, 4, 5});
  const TestProfile copy = read(stored_form(original));
  CHECK(figures_of(copy.profile) == figures_of(original.profile));
  CHECK(copy.profile.threads[0].tree[thread.tree.size() - 1].stats ==
        thread.tree[thread.tree.size() - 1].stats);
  CHECK(stored_form(copy) == stored_form(original));
}

TEST_CASE("a damaged profile is an error that names the file") {
  for (const std::string& json :
       {edited("[1,1,10", "[2,1,10"), edited("[1,1,10", "[1,2,10"), edited("[1,1,10", "[1,1,-10"),
        edited(",30,50]", "]"), edited(R"("process":0)", R"("process":1)"),
        edited("[110,50,1,1]", "[110,50,9,1]"), edited("[110,50,", "[110,18446744073709551615,"),
        edited(R"("pid":5)", R"("pid":"5")"), edited("xraykit-", "other-")})
    CHECK_THROWS_WITH_AS(read(json), doctest::Contains("profile.json.gz' is damaged"), Error);
  for (size_t length = 0; length < kVersion1.size(); length += 7)
    CHECK_THROWS_AS(read(kVersion1.substr(0, length)), Error);
  CHECK_THROWS_WITH_AS(read(edited(R"("version":1)", R"("version":3)")), doctest::Contains("newer xraykit"),
                       Error);
}

TEST_CASE("whatever a changed digit leaves readable makes a report") {
  std::mt19937 random(4);
  const Scratch scratch;
  int reports = 0;
  for (int round = 0; round < 60; ++round) {
    std::string json(kVersion1);
    const size_t digit = json.find_first_of("0123456789", 60 + random() % (json.size() - 80));
    json.replace(digit, 1, std::array{"0", "1", "7", "9999999999999999"}[random() % 4]);
    try {
      write_report({.output = scratch / "report"}, {read(json)});
      ++reports;
    } catch (const Error& error) {
      CHECK(error.what() == doctest::Contains("is damaged"));
    }
  }
  CHECK(reports > 20);
}

TEST_CASE("a summary cannot point outside its report") {
  const Scratch scratch;
  for (const char* directory : {"../other", "/tests/other", "tests/..", "tests/a/../../.."}) {
    write_text(scratch / "summary.json",
               fmt::format(R"({{"version":1,"tests":[{{"name":"t","directory":"{}"}}]}})", directory));
    CHECK_THROWS_WITH_AS(read_summary_json(scratch / "summary.json"), doctest::Contains("outside the report"),
                         Error);
  }
}

TEST_CASE("merge adds up the shards of a test, keeps its repeats apart, and counts a report once") {
  const Scratch scratch;
  const auto test = [](const char* name, TestStatus status, const char* function, uint64_t calls) {
    TestProfile made = {{.name = name, .status = status}};
    if (calls != 0) made.profile = profile_of({{"main", 1, 100}, {function, calls, 100}});
    return made;
  };
  write_report({.output = scratch / "1"},
               {test("sharded", TestStatus::kPassed, "first_case", 1),
                test("again", TestStatus::kFailed, "work", 2), test("once", TestStatus::kSkipped, "", 0)});
  write_report({.output = scratch / "2"}, {test("sharded", TestStatus::kFailed, "second_case", 10),
                                           test("again", TestStatus::kPassed, "work", 20),
                                           test("once", TestStatus::kPassed, "work", 100)});
  const std::string summary =
      merge_reports(std::array{scratch / "1", scratch / "2", scratch / "1/."}, {.output = scratch / "all"})
          .summary;
  const ReportFolder merged(scratch / "all");
  std::vector<std::string> verdicts;
  for (const Test& one : merged.index().tests)
    verdicts.push_back(one.label() + " " + std::string(status_name(one.status)));
  CHECK(verdicts == std::vector<std::string>{"sharded failed", "again (round 1) failed",
                                             "again (round 2) passed", "once passed"});
  CHECK(figures_of(merged.read_test(0).profile).at("main")[0] == 2);
  CHECK(figures_of(merged.read_test(2).profile).at("work")[0] == 20);
  CHECK(figures_of(read_report_profile(scratch / "all")).at("work")[0] == 122);
  CHECK(summary.starts_with("xraykit: 3 tests (2 failed)"));
  CHECK(summary.contains("counts once"));
}
