#include <doctest/doctest.h>

#include "diff/write/writers.h"
#include "fixtures.h"
#include "support/error.h"

using namespace xraykit;
using namespace xraykit::fixtures;

namespace {

constexpr uint64_t kMs = 1'000'000;

TestProfile test(std::string name, const std::vector<Path>& paths, TestStatus status = TestStatus::kPassed) {
  return {{.name = std::move(name), .status = status}, paths.empty() ? Profile{} : profile_of(paths)};
}

Comparison compare(std::vector<TestProfile> before, std::vector<TestProfile> after,
                   const std::vector<std::string>& limits = {}) {
  const Scratch scratch;
  write_report({.output = scratch / "old"}, std::move(before));
  write_report({.output = scratch / "new"}, std::move(after));
  return compare_reports(open_reports(scratch / "old"), ReportFolder(scratch / "new"), parse_gate({limits}),
                         {});
}

bool passes(const std::string& limits, const std::vector<Path>& before, const std::vector<Path>& after) {
  return compare({test("t", before)}, {test("t", after)}, {limits}).breaches.empty();
}

Profile with_statics(const std::vector<std::pair<std::string, uint64_t>>& calls_by_file) {
  Profile profile = profile_of({});
  CallTree& tree = profile.threads[0].tree;
  for (const auto& [file, calls] : calls_by_file) {
    const auto function = std::make_shared<Function>(
        Function{.symbol = "helper", .name = "helper", .file = file, .local = true});
    tree[tree.child(CallTree::kRoot, profile.functions.intern(function))].stats.count = calls;
  }
  return profile;
}

}  // namespace

TEST_CASE("limits are read as people type them") {
  const Gate gate = parse_gate({.limits = {" Calls = 2.5% ,TIME=20%", "min-calls=1,min-time=2ms"}});
  CHECK(gate.limits() == "calls=2.5%, time=20%");
  CHECK(gate.floor.calls == 1);
  CHECK(gate.floor.time == 2 * kMs);
  for (const char* bad :
       {"calls", "calls=5", "calls=-5%", "cals=5%", "time=20ms", "calls=5%,", "", "min-calls=5"})
    CHECK_THROWS_AS(parse_gate({.limits = {bad}}), Error);
}

TEST_CASE("the calls gate watches tests and functions, past a floor") {
  CHECK(passes("calls=5%", {{"f", 10'000}}, {{"f", 10'500}}));
  CHECK(!passes("calls=5%", {{"f", 10'000}}, {{"f", 10'501}}));
  CHECK(passes("calls=5%", {{"f", 10}}, {{"f", 90}}));
  CHECK(!passes("calls=5%,min-calls=1", {{"f", 10}}, {{"f", 11}}));
  CHECK(!passes("calls=5%", {{"big", 1'000'000}, {"f", 100}}, {{"big", 1'000'000}, {"f", 1000}}));
  CHECK(!passes("calls=5%", {{"big", 1'000'000}, {"f"}}, {{"big", 1'000'000}, {"f"}, {"f;std::find", 1000}}));
  CHECK(passes("calls=5%", {{"old_name", 1000}}, {{"new_name", 1000}}));
  CHECK(!passes("calls=5%", {{"f", 1000}}, {{"f", 1000}, {"added", 1000}}));
  CHECK(passes("calls=5%", {{"f", 1, kMs}}, {{"f", 1, 900 * kMs}}));
}

TEST_CASE("adding tests to a binary fails no gate on the others") {
  const auto binary = [](uint64_t tests, uint64_t work) {
    return std::vector<Path>{{"__cxx_global_var_init", tests},
                             {"__cxx_global_var_init;std::string", 20 * tests},
                             {"main"},
                             {"main;testing::Run", 100 * tests},
                             {"main;testing::Run;std::find", 500 * tests},
                             {"main;testing::Run;body"},
                             {"main;testing::Run;body;std::sort", work}};
  };
  CHECK(passes("calls=0%", binary(10, 1000), binary(500, 1000)));
  CHECK(!passes("calls=5%", binary(500, 1000), binary(500, 1100)));
}

TEST_CASE("the time gate has a noise floor") {
  CHECK(passes("time=20%", {{"f", 1, kMs}}, {{"f", 1, 9 * kMs}}));
  CHECK(!passes("time=20%", {{"f", 1, 100 * kMs}}, {{"f", 1, 130 * kMs}}));
  CHECK(passes("time=20%", {{"f", 1, 100 * kMs}}, {{"f", 1, 119 * kMs}}));
  CHECK(passes("time=20%", {{"long", 1, 1000 * kMs}, {"f", 1, kMs}},
               {{"long", 1, 1000 * kMs}, {"f", 1, 30 * kMs}}));
}

TEST_CASE("failed, skipped, untraced and one-sided tests are listed and not gated") {
  const std::vector<Path> few = {{"f", 100}}, many = {{"f", 100'000}};
  TestProfile in_failed_binary = test("failed/case", many, TestStatus::kUnknown);
  in_failed_binary.test.case_of = "failed";
  const Comparison comparison =
      compare({test("same", few), test("failed", few), test("failed/case", few),
               test("skipped", few, TestStatus::kSkipped), test("untraced", {}), test("gone", few)},
              {test("same", few), test("failed", many, TestStatus::kFailed), in_failed_binary,
               test("skipped", many), test("untraced", many), test("added", many)},
              {"calls=5%"});
  CHECK(comparison.breaches.empty());
  CHECK(comparison.whole.calls.after == 100);
  std::map<std::string, std::string> reasons;
  for (const UncomparedTest& listed : comparison.uncompared) reasons[listed.name] = listed.reason;
  CHECK(reasons == std::map<std::string, std::string>{{"failed", "failed in the new report"},
                                                      {"failed/case", "its binary failed in the new report"},
                                                      {"skipped", "skipped in the old report"},
                                                      {"untraced", "no trace in the old report"},
                                                      {"gone", "only in the old report"},
                                                      {"added", "only in the new report"}});
}

TEST_CASE("reports that cannot be compared are an error") {
  const TestProfile plain = test("t", {{"f"}});
  TestProfile other_hooks = plain, incomplete = plain;
  other_hooks.profile.processes[0].instrumentation = "hooks";
  incomplete.profile.notes.add({"ring", "the ring wrapped", 0, true});
  CHECK_THROWS_WITH_AS(compare({plain}, {test("u", {{"f"}})}), doctest::Contains("no test in common"), Error);
  CHECK_THROWS_WITH_AS(compare({plain}, {test("t", {})}), doctest::Contains("has a trace"), Error);
  CHECK_THROWS_WITH_AS(compare({plain}, {other_hooks}), doctest::Contains("different instrumentation"),
                       Error);
  CHECK_THROWS_WITH_AS(compare({incomplete}, {plain}), doctest::Contains("lower bounds (the ring wrapped)"),
                       Error);
}

TEST_CASE("exact growth outranks a pause, and names its caller") {
  const Comparison comparison = compare(
      {test("t",
            {{"main", 1, kMs}, {"main;dedupe;same", 300}, {"main;other;same", 50}, {"main;mended", 900}})},
      {test("t", {{"main", 1, 25 * kMs},
                  {"main;dedupe;same", 45'000},
                  {"main;other;same", 60},
                  {"main;mended", 9}})});
  REQUIRE(comparison.functions.size() == 3);
  CHECK(comparison.functions[0].function->name == "same");
  CHECK(comparison.functions[0].source->name == "dedupe");
  CHECK(comparison.functions[2].function->name == "mended");
  CHECK(comparison.tests.at(0).culprit->name == "same");
}

TEST_CASE("extra calls are traced past the callers that only pass them on") {
  const auto run = [](uint64_t pairs) {
    return profile_of(
        {{"main"}, {"main;loop"}, {"main;loop;same", pairs}, {"main;loop;same;key", 2 * pairs}});
  };
  const FunctionChange key = compare_functions(run(100), run(5000), false).back();
  CHECK(key.function->name == "key");
  CHECK(key.source->name == "loop");
}

TEST_CASE("static functions stay apart, and match when the checkout moved") {
  const auto changes = compare_functions(with_statics({{"/ci/1/a.c", 1}, {"/ci/1/b.c", 20}}),
                                         with_statics({{"/ci/2/b.c", 20}, {"/ci/2/a.c", 1}}), false);
  REQUIRE(changes.size() == 2);
  for (const FunctionChange& change : changes) CHECK(change.calls.growth() == 0);
  CHECK(compare_functions(with_statics({{"old.c", 5}}), with_statics({{"renamed.c", 5}}), false).size() == 1);
}

TEST_CASE("a baseline shows in the summary, and fails the run only under a gate") {
  const Scratch scratch;
  write_report({.output = scratch / "baseline"}, {test("t", {{"f", 100}})});
  const auto run = [&](const char* baseline, std::vector<std::string> limits) {
    return write_report(
        {.output = scratch / "new", .baseline = scratch / baseline, .gate = {std::move(limits)}},
        {test("t", {{"f", 900}})});
  };
  CHECK(run("baseline", {}).summary.contains("calls 100 to 900 (+800%)"));
  CHECK(!run("baseline", {}).gate_failed);
  CHECK(run("baseline", {"calls=5%"}).gate_failed);
  CHECK(!run("missing", {}).gate_failed);
  CHECK(run("missing", {"calls=5%"}).gate_failed);
}
