// Adding profiles up and splitting them apart loses nothing and counts nothing twice.
#include <doctest/doctest.h>

#include <numeric>

#include "analysis/profile_sum.h"
#include "analysis/test_cases.h"
#include "fixtures.h"
#include "support/error.h"
#include "support/parallel.h"

using namespace xraykit;
using namespace xraykit::fixtures;

TEST_CASE("a sum that outgrows its tree keeps every function's figures") {
  std::mt19937 random(1);
  for (const NodeId limit : {NodeId{40}, NodeId{1000}, ProfileSum::kDefaultNodeLimit}) {
    Profile appended;
    ProfileSum sum(limit);
    for (int test = 0; test < 20; ++test) {
      const Profile profile = random_profile(random);
      sum.add(profile);
      appended.append(profile);
    }
    const Profile total = std::move(sum).finish();
    CHECK(figures_of(total) == figures_of(appended));
    CHECK(total.threads.front().tree.total() == appended.combined_tree().total());
    CHECK(total.threads.front().tree.size() <= 2 * limit + 50);
    CHECK(total.notes.all().empty() == (limit == ProfileSum::kDefaultNodeLimit));
  }
}

TEST_CASE("a binary's cases and its remainder add up to the binary") {
  std::mt19937 random(2);
  for (int round = 0; round < 30; ++round) {
    const Profile whole = random_profile(random, 6);
    Profile rest = whole;
    ProfileSum sum;
    const std::vector<TestCase> cases = split_test_cases(rest);
    CHECK(cases.size() > 1);
    for (const TestCase& one_case : cases) sum.add_calls(one_case.profile);
    sum.add(rest);
    const Profile total = std::move(sum).finish();
    CHECK(figures_of(total) == figures_of(whole));
    CHECK(total.threads.front().tree.size() == whole.combined_tree().size());
  }
}

TEST_CASE("a binary with one case stays whole") {
  Profile profile = profile_of({{"main"}, {"main;case only"}, {"main;case only;work", 3, 30}});
  CHECK(split_test_cases(profile).empty());
  CHECK(figures_of(profile).at("work")[0] == 3);
}

TEST_CASE("a case takes its spans, marks, open stack and the threads that lived within it") {
  Profile profile = profile_of({{"main", 1, 10},
                                {"main;case a"},
                                {"main;case a;work", 2, 40},
                                {"main;case b"},
                                {"main;case b;work", 1, 5000}});
  const auto span = [&](const char* name, uint64_t start, uint64_t duration, uint32_t depth) {
    return Span{start, duration, id_of(profile, name), depth};
  };
  profile.threads[0].timeline = {span("main", 100, 5050, 0), span("case a", 105, 40, 1),
                                 span("work", 105, 20, 2), span("case b", 150, 5000, 1),
                                 span("work", 150, 5000, 2)};
  profile.threads[0].open_stack = {span("main", 100, 5050, 0), span("case b", 150, 5000, 1)};
  profile.threads[0].marks = {{101, "before"}, {110, "in a"}};
  for (const uint64_t duration : {10, 1000}) {  // The second outlives case a.
    Thread& helper =
        profile.threads.emplace_back(Thread{.tid = 9, .timeline = {span("help", 110, duration, 0)}});
    helper.tree[helper.tree.child(CallTree::kRoot, id_of(profile, "help"))].stats = {.count = 1,
                                                                                     .total = duration};
  }

  const std::vector<TestCase> cases = split_test_cases(profile);
  REQUIRE(cases.size() == 2);
  const Profile &a = cases[0].profile, &b = cases[1].profile;
  CHECK(cases[0].duration == 40);
  CHECK(figures_of(a).at("work")[0] == 2);
  CHECK(figures_of(a).at("main")[0] == 0);
  CHECK(figures_of(a).at("help")[2] == 10);
  CHECK(figures_of(profile).at("help")[2] == 1000);
  CHECK(a.threads[0].timeline.size() == 2);
  CHECK(a.threads[0].timeline[0].depth == 0);
  CHECK(a.threads[0].marks.at(0).name == "in a");
  CHECK(profile.threads[0].marks.size() == 1);
  CHECK(b.functions[b.threads[0].open_stack.at(1).function].name == "b");
  CHECK(profile.threads[0].open_stack.empty());
  for (const FunctionAccount& row : account_functions(b))
    if (b.functions[row.function].name == "work") CHECK(row.p50 == 5000);
}

TEST_CASE("parallel_in_order finishes in order, and passes a failure on") {
  std::vector<size_t> finished, expected(2000);
  std::iota(expected.begin(), expected.end(), 0);
  parallel_in_order(expected.size(), [&](size_t index) { return [&, index] { finished.push_back(index); }; });
  CHECK(finished == expected);
  const auto fail_at_50 = [](size_t index) {
    if (index == 50) throw Error("no");
  };
  CHECK_THROWS_AS(parallel_in_order(2000, [&](size_t index) { return fail_at_50(index), [] {}; }), Error);
  CHECK_THROWS_AS(parallel_in_order(2000, [&](size_t index) { return [=] { fail_at_50(index); }; }), Error);
}
