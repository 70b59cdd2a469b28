#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "../report/fixtures.h"
#include "build_trace/ranking.h"
#include "build_trace/read/build_rules.h"
#include "build_trace/read/ninja_log.h"

using namespace xraykit;

namespace {

void add(Ranking& ranking, const Ranking::Item& item) { ranking.add({&item, 1}); }

}  // namespace

TEST_CASE("a ranking has the leaders that a full count has") {
  std::mt19937 random(3);
  for (const size_t places : {1, 5, 1000}) {
    Ranking ranking(places, 1024);
    std::map<std::string, NameTotal> all;
    for (int i = 0; i < 5000; ++i) {
      const std::string name = std::to_string(random() % 300);
      const uint64_t time = random() % 4 == 0 ? 0 : random();
      add(ranking, {name, time});
      all[name] = {name, all[name].count + 1, all[name].total_ns + time};
    }
    std::vector<NameTotal> expected;
    for (const auto& [_, row] : all) expected.push_back(row);
    sort_totals(expected);
    expected.resize(std::min(places, expected.size()));
    CHECK(std::ranges::equal(ranking.leaders(), expected, [](const NameTotal& a, const NameTotal& b) {
      return a.name == b.name && a.count == b.count && a.total_ns == b.total_ns;
    }));
  }
}

TEST_CASE("a ranking with too many names says how much its leaders may lack") {
  Ranking ranking(1, 256);
  for (uint64_t i = 0; i < 10'000; ++i) {
    add(ranking, {std::to_string(i), 10 + i % 5});
    if (i % 500 == 0) add(ranking, {"heavy", i == 0 ? 1U : 1000U});
  }
  const NameTotal leader = ranking.leaders().at(0);
  CHECK(leader.name == "heavy");
  CHECK(leader.total_ns == 19'000);
  CHECK(ranking.uncertainty() >= 1);
}

TEST_CASE("Ninja's steps are placed in their own runs, in whatever order the log has them") {
  const fixtures::Scratch scratch;
  // Runs began at 1,700,000,000 s and 100 s later. Version 5 has the times of outputs, 7 those of starts.
  const char* logs[] = {
      "# ninja log v5\n0\t900\t1700000000900000000\ta.o\t1\n300\t400\t1700000100400000000\tapp\t3\r\n"
      "0\t300\t1700000100298000000\ta.o\t1\n10\t500\t1700000000500000000\tb c.o\t2\nrubbish\n"
      "300\t400\t1700000100400000000\tapp.map\t3\n7\t9",
      "# ninja log v7\n300\t400\t1700000100300000000\tapp\t3\n10\t500\t1700000000010000000\tb c.o\t2\n"
      "300\t400\t1700000100300000000\tapp.map\t3\n0\t300\t1700000100000000000\ta.o\t1\n"};
  for (const char* log : logs) {
    fixtures::write_text(scratch / ".ninja_log", log);
    using Milliseconds = std::pair<uint64_t, uint64_t>;
    std::map<std::string, Milliseconds> steps;
    for (const NinjaStep& step : read_ninja_log(scratch / ".ninja_log"))
      steps[step.outputs[0].filename()] = {step.start / 1'000'000 - 1'700'000'000'000,
                                           step.duration / 1'000'000};
    CHECK(steps == decltype(steps){{"b c.o", {10, 490}}, {"a.o", {100'000, 300}}, {"app", {100'300, 100}}});
  }
}

TEST_CASE("Ninja's files give each object's source, and say when they may not be whole") {
  const fixtures::Scratch scratch;
  fixtures::write_text(scratch / "more.ninja", "build app | app.map: C_EXECUTABLE_LINKER a$ b.o\n");
  fixtures::write_text(scratch / "build.ninja",
                       "build a$ b.o: $\r\n    cc src/a$:b.c || all\r\ninclude more.ninja\n");
  BuildRules rules;
  CHECK(rules.read_ninja(scratch / "build.ninja"));
  CHECK(rules.find(scratch / "a b.o")->source == scratch / "src/a:b.c");
  CHECK(rules.find(scratch / "app")->links);
  CHECK(rules.find(scratch / "other.o") == nullptr);
  for (const char* text :
       {"build $builddir/a.o: cc a.c\n", "include build.ninja\n", "subninja absent.ninja\n"}) {
    fixtures::write_text(scratch / "build.ninja", text);
    CHECK(!rules.read_ninja(scratch / "build.ninja"));
  }
}
