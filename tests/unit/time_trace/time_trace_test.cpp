#include "read/time_trace.h"

#include <doctest/doctest.h>

#include <random>

#include "../report/fixtures.h"
#include "analysis/nesting.h"
#include "support/error.h"
#include "support/text.h"
#include "write/time_trace.h"

using namespace xraykit;

namespace {

Profile read_text(std::string_view json) {
  const fixtures::Scratch scratch;
  fixtures::write_text(scratch / "trace.json", json);
  return read_time_trace(scratch / "trace.json");
}

// "main 0+100, >child 10+20": the first thread's timeline in microseconds, with '>' for each level.
std::string timeline_of(const Profile& profile) {
  std::string text;
  for (const Span& span : profile.threads.at(0).timeline)
    text += fmt::format("{}{}{} {}+{}", text.empty() ? "" : ", ", std::string(span.depth, '>'),
                        profile.functions[span.function].name,
                        (span.start - profile.processes[0].start) / 1000, span.duration / 1000);
  return text;
}

std::string totals_of(const Profile& profile) {
  std::string text;
  for (const NameTotal& row : totals_by_name(profile))
    text += fmt::format("{} {}x {}; ", row.name, row.count, row.total_ns / 1000);
  return text;
}

constexpr std::string_view kClangTrace = R"({"traceEvents":[
  {"pid":1,"tid":1,"ph":"X","ts":12,"dur":20,"name":"Parse"},
  {"pid":1,"tid":1,"ts":30,"cat":"Source","ph":"b","id":0,"name":"Source","args":{"detail":"b.h"}},
  {"pid":1,"tid":1,"ts":40,"cat":"Source","ph":"e","id":0,"name":"Source"},
  {"pid":1,"tid":1,"ts":10,"cat":"Source","ph":"b","id":0,"name":"Source","args":{"detail":"a.h"}},
  {"pid":1,"tid":1,"ts":50,"cat":"Source","ph":"e","id":0,"name":"Source"},
  {"pid":1,"tid":1,"ph":"X","ts":0,"dur":90,"name":"Frontend"},
  {"pid":1,"tid":1,"ph":"X","ts":0,"dur":90,"name":"ExecuteCompiler"},
  {"pid":1,"tid":2,"ph":"X","ts":0,"dur":40,"name":"Total Source","args":{"count":1,"avg ms":0}},
  {"pid":1,"tid":3,"ph":"X","ts":0,"dur":25,"name":"Total Parse","args":{"count":4,"avg ms":0}}
],"beginningOfTime":1700000000000000})";

}  // namespace

TEST_CASE("clang's spans nest, its headers keep their length, and its totals are no calls") {
  const Profile profile = read_text(kClangTrace);
  CHECK(profile.threads.size() == 1);
  CHECK(timeline_of(profile) ==
        "ExecuteCompiler 0+90, >Frontend 0+90, >>Source 10+40, >>>Parse 12+18, >>>Source 30+10");
  CHECK(profile.notes.all().at(0).count == 3);
}

TEST_CASE("a converted trace drops short spans and keeps details and totals") {
  const fixtures::Scratch scratch;
  Output output(scratch / "out.json.gz");
  write_time_trace(read_text(kClangTrace), 40'000, output);
  output.commit();
  const Profile again = read_time_trace(scratch / "out.json.gz");
  CHECK(timeline_of(again) == "ExecuteCompiler 0+90, >Frontend 0+90, >>Source 10+40");
  CHECK(again.threads[0].details == std::vector<std::string>{"a.h"});
  CHECK(totals_of(again) == "ExecuteCompiler 1x 90; Frontend 1x 90; Source 1x 40; Parse 4x 25; ");
  CHECK(again.processes[0].unix_start_ns == 1'700'000'000'000'000'000);
}

TEST_CASE("other spellings of trace events give the same calls") {
  for (
      const char* json : {
          R"([{"ph":"X","name":"a","ts":0,"dur":9},{"ph":"X","name":"b","ts":2.0,"dur":3e0}])",
          "\xef\xbb\xbf\r\n{\"traceEvents\": "
          "[\r\n{\"ph\":\"X\",\"name\":\"b\",\"ts\":\"2\",\"dur\":3,\"x\":\"\xff\"},"
          "\r\n{\"ph\":\"C\"},{\"dur\":9,\"ts\":0,\"name\":\"a\",\"ph\":\"X\"}]}\r\n",
          R"([{"ph":"B","name":"a","ts":-5},{"ph":"B","name":"b","ts":-3},{"ph":"E","ts":0},{"ph":"E","ts":4}])",
      })
    CHECK(timeline_of(read_text(json)) == "a 0+9, >b 2+3");
}

TEST_CASE("a damaged trace is refused by name") {
  for (size_t size = 0; size < kClangTrace.size(); size += 7)
    CHECK_THROWS_WITH_AS(read_text(kClangTrace.substr(0, size)), doctest::Contains("trace.json"), Error);
  CHECK_THROWS_WITH(read_text(R"([{"ph":"X","name":"a","ts":"soon","dur":1}])"),
                    doctest::Contains("\"soon\""));
  CHECK_THROWS_WITH(read_text(R"([{"ph":"X","name":"a","ts":1e300,"dur":1}])"), doctest::Contains("\"ts\""));
  CHECK_THROWS_WITH(read_text(R"([{"ph":"X","name":"a","ts":1}])"), doctest::Contains("\"dur\" is missing"));
  CHECK_THROWS_WITH(read_text(R"({"traceEvents":7})"), doctest::Contains("no \"traceEvents\" list"));
}

TEST_CASE("a large trace is cut only between events") {
  constexpr int kEvents = 6000;
  std::string decoys = R"({"ph":"X","name":"decoy","ts":0,"dur":1})", json;
  while (decoys.size() < 300'000) decoys += "," + decoys;
  json = R"({"before":[{},{}],"traceEvents":[)";
  for (int i = 0; i < kEvents; ++i)
    json += fmt::format(R"({{"ph":"X","name":"}},{{","ts":{},"dur":1,"args":{{"list":[{{}},{{}}]}}}} , )", i);
  const Profile profile = read_text(json + R"({"ph":"M"}],"samples":[)" + decoys + "]}");
  CHECK(totals_of(profile) == fmt::format("}},{{ {0}x {0}; ", kEvents));
}

TEST_CASE("any intervals come out nested, and none grows") {
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    std::vector<Interval> given(random() % 12);
    for (uint32_t i = 0; i < given.size(); ++i) {
      const auto start = static_cast<int64_t>(random() % 30);
      given[i] = {start,     start + static_cast<int64_t>(random() % 20), i, static_cast<int32_t>(i), 0,
                  i % 3 == 0};
    }
    std::vector<Interval> nested = given, path;
    nest(nested);
    REQUIRE(nested.size() == given.size());
    for (const Interval& each : nested) {
      REQUIRE((given[each.item].start <= each.start && each.start <= each.end &&
               each.end <= given[each.item].end));
      REQUIRE(each.depth <= path.size());
      if (each.depth < path.size()) REQUIRE(path[each.depth].end <= each.start);
      path.resize(each.depth);
      if (!path.empty()) REQUIRE((path.back().start <= each.start && each.end <= path.back().end));
      path.push_back(each);
    }
  }
}
