#include "read/recording/estimate.h"

#include <doctest/doctest.h>

#include <map>
#include <random>
#include <ranges>

#include "analysis/account.h"
#include "analysis/unplaced_calls.h"

namespace xraykit::recording {
namespace {

constexpr CallCosts kCosts = {.timed = 20, .cheap = 2, .bare = 0.5, .plain = 1};
constexpr uint64_t kMillion = 1'000'000;

// A thread's bookings, made up path by path.
class MadeUp {
 public:
  FunctionId id(std::string_view name) {
    const auto kind = name.starts_with("case") ? Function::Kind::kTestCase : Function::Kind::kCode;
    return profile.functions.intern(named_function(std::string(name), kind));
  }

  NodeId node(std::string_view path) {
    NodeId node = CallTree::kRoot;
    for (const auto name : path | std::views::split(';'))
      node = tree().child(node, id({name.begin(), name.end()}));
    return node;
  }

  void book(std::string_view path, const Booked& booked) {
    const NodeId at = node(path);
    bookings.paths.resize(tree().size());
    bookings.paths[at] = booked;
  }

  void count(std::string_view function, uint64_t calls, std::string_view test_case = "",
             bool is_bare = false) {
    const FunctionId counted = id(function);
    bookings.counted[test_case.empty() ? std::nullopt : std::optional(id(test_case))].push_back(
        {counted, is_bare, calls});
  }

  void finish(const CallCosts& costs = kCosts) {
    estimate(profile.threads.front(), bookings, costs, first_callers, profile.functions);
    for (UnplacedCalls& calls : profile.threads.front().unplaced)
      calls.functions = std::make_shared<std::vector<FunctionRef>>(profile.functions.all());
    place_counted_calls(profile);
  }

  FunctionAccount row(std::string_view name) {
    const auto rows = account_functions(profile);
    const auto found = std::ranges::find(rows, id(name), &FunctionAccount::function);
    REQUIRE(found != rows.end());
    return *found;
  }

  const CallStats& stats(std::string_view path) { return tree()[node(path)].stats; }
  CallTree& tree() { return profile.threads.front().tree; }

  Profile profile = {.threads = {Thread{}}};
  Bookings bookings;
  std::vector<std::optional<FunctionId>> first_callers;
};

doctest::Approx about(double value) { return doctest::Approx(value).epsilon(0.01); }

}  // namespace

TEST_CASE("self time is CPU time, waiting, queueing and the tracer's") {
  MadeUp thread;
  thread.book("main", {.calls = 1, .self = 100});
  thread.book("main;work", {.calls = 1, .self = 10'000, .off_cpu = 7000, .waited = 4000, .tracer = 1000});
  thread.finish({});
  const FunctionAccount work = thread.row("work");
  CHECK(work.cpu == 2000);
  CHECK(work.wait == 4000);
  CHECK(work.net_self == 9000);
  CHECK(thread.row("main").total == 10'100);
  CHECK(thread.row("main").cpu_total == 2100);
}

TEST_CASE("a call's hooks are charged half to it and half to its caller") {
  MadeUp thread;
  thread.book("main", {.self = 11 * kMillion});
  thread.book("main;step", {.self = 6 * kMillion});
  thread.count("step", kMillion);
  thread.finish();
  CHECK(thread.row("main").cpu == about(10e6));
  CHECK(thread.row("step").cpu == about(5e6));
}

TEST_CASE("two equal phases stay equal, wherever the ticks found the hooks") {
  for (const uint64_t in_callee : {0, 300'000, 1'500'000, 2'700'000, 3'000'000}) {
    CAPTURE(in_callee);
    MadeUp thread;
    thread.book("main;no_calls", {.self = kMillion});
    thread.book("main;loop", {.self = 3 * kMillion - in_callee});
    thread.book("main;loop;tiny", {.self = in_callee});
    thread.count("tiny", kMillion);
    thread.finish();
    CHECK(thread.row("no_calls").cpu == kMillion);
    CHECK(thread.row("loop").cpu_total == about(1e6));
  }
}

TEST_CASE("hooks that no tick saw are charged to the timed call that has their time") {
  MadeUp thread;
  thread.book("main", {.self = 10'000});
  thread.book("main;outer;inner", {});
  thread.count("outer", 1000);
  thread.count("inner", 1000);
  thread.count("std::move", 2000, "", true);
  thread.first_callers.resize(4);
  thread.first_callers[thread.id("std::move")] = thread.id("inner");
  thread.finish();
  CHECK(thread.row("main").cpu == about(10'000 - 2000 * kCosts.cheap - 2000 * kCosts.bare));
}

TEST_CASE("calls keep their plain cost when the hooks cost less than was measured") {
  MadeUp thread;
  thread.book("loop", {.self = 1'100'000});
  thread.book("loop;tiny", {.self = 1'100'000});
  thread.count("tiny", kMillion);
  thread.finish();
  CHECK(thread.row("loop").cpu_total == about(1e6));
}

TEST_CASE("counted calls follow the samples, and not the first calls") {
  MadeUp thread;
  thread.book("main;setup;step", {.calls = 512});
  thread.book("main;often;step", {.samples = 30, .sampled_calls = 7500});
  thread.book("main;seldom;step", {.samples = 10, .sampled_calls = 2500});
  thread.count("step", 100'001);
  thread.finish();
  CHECK(thread.stats("main;setup;step").count == 512);
  CHECK(thread.stats("main;setup;step").guessed == 0);
  CHECK(thread.stats("main;often;step").guessed == about(75'000));
  CHECK(thread.row("step").count == 100'513);
  CHECK(thread.row("step").timed == 552);
}

TEST_CASE("a case keeps its counted calls though it has no path for them") {
  MadeUp thread;
  thread.book("case1;body;parse;next", {.calls = 9});
  thread.book("case2;body", {.calls = 1});
  thread.first_callers.resize(5);
  thread.first_callers[thread.id("next")] = thread.id("parse");
  thread.first_callers[thread.id("parse")] = thread.id("body");
  thread.count("next", 70, "case2");
  thread.count("parse", 7, "case2");
  thread.finish();
  CHECK(thread.stats("case1;body;parse;next").count == 9);
  CHECK(thread.stats("case2;body;parse").count == 7);
  CHECK(thread.stats("case2;body;parse;next").count == 70);
}

TEST_CASE("a path takes no less than its longest call, and its pool no more than was measured") {
  MadeUp thread;
  thread.book("main", {.calls = 1, .self = 500});
  thread.book("main;pool", {.calls = 1, .self = 9000, .tracer = 5000});
  thread.book("main;pool;outer", {.samples = 1, .self = 100, .max = 4100});
  thread.book("main;pool;outer;inner", {.samples = 1, .self = 50, .max = 4000});
  thread.count("outer", 10);
  thread.count("inner", 10);
  thread.finish({});
  CHECK(thread.row("inner").total == 4000);
  CHECK(thread.row("outer").total == 4100);
  CHECK(thread.row("pool").total == 9150);
  CHECK(thread.row("pool").cpu == 4000);
  CHECK(thread.row("main").self == 500);
}

TEST_CASE("the time of pathless calls is in the tree once") {
  MadeUp thread;
  thread.book("main", {.calls = 1, .self = 100, .pathless = 900});
  thread.profile.threads.front().pathless.push_back({thread.id("main"), thread.id("deep")});
  thread.bookings.pathless.push_back({.calls = 3, .self = 900, .pathless = 900});
  thread.count("deep", 4);
  thread.finish({});
  CHECK(thread.row("main").total == 1000);
  CHECK(thread.row("deep").self == 900);
  CHECK(thread.row("deep").count == 7);
}

TEST_CASE("whatever was booked, counts and times add up") {
  std::mt19937 random(12);
  for (int round = 0; round < 300; ++round) {
    MadeUp thread;
    std::vector<std::string> paths = {"f0"};
    std::map<std::string, uint64_t> calls;
    uint64_t time = 0;
    for (int i = 0; i < 30; ++i)
      paths.push_back(paths[random() % paths.size()] + ";f" + std::to_string(random() % 6));
    std::ranges::sort(paths);
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
    for (const std::string& path : paths) {
      const uint64_t self = random() % 3 * (random() % 100'000), off_cpu = random() % (self + 1),
                     samples = random() % 3;
      const Booked booked = {random() % 50, samples, samples * (random() % 999), 0, self, off_cpu,
                             off_cpu / 2,   self / 9};
      thread.book(path, booked);
      calls[path.substr(path.size() - 2)] += booked.calls;
      time += self;
    }
    for (int i = 0; i < 8; ++i) {
      const std::string name = "f" + std::to_string(random() % 8);
      const uint64_t counted = 1 + random() % 50'000;
      thread.count(name, counted, "", random() % 2 == 0);
      calls[name] += counted;
    }
    thread.finish();
    CHECK(thread.tree().total() == time);
    for (const FunctionAccount& row : account_functions(thread.profile)) {
      CHECK(row.count == calls[thread.profile.functions[row.function].name]);
      CHECK(row.timed <= row.count);
      CHECK(row.cpu + row.wait <= row.net_self);
    }
  }
}

}  // namespace xraykit::recording
