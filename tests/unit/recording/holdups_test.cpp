#include "analysis/holdups.h"

#include <doctest/doctest.h>

#include <map>
#include <random>

namespace xraykit {
namespace {

constexpr uint64_t kMillisecond = 1'000'000;

// In milliseconds. Thread i of a process has the function i, and the first is its main thread.
struct Life {
  uint64_t start, end;
  std::vector<std::tuple<uint64_t, uint64_t, WaitKind>> waits;
};

Profile profile_with(const std::vector<Life>& lives) {
  Profile profile = {.processes = {{.pid = 100}}};
  for (const Life& life : lives) {
    const auto number = static_cast<uint32_t>(profile.threads.size());
    Thread& thread = profile.threads.emplace_back(
        Thread{.tid = 100 + number, .start = life.start * kMillisecond, .end = life.end * kMillisecond});
    for (const auto& [start, end, kind] : life.waits)
      thread.waits.push_back({start * kMillisecond, (end - start) * kMillisecond, number, kind});
  }
  find_holdups(profile);
  return profile;
}

using ByThread = std::map<FunctionId, uint64_t>;

ByThread holdups_of(const std::vector<Life>& lives) {
  ByThread found;
  for (const Holdup& holdup : profile_with(lives).holdups)
    found[holdup.function] += holdup.duration / kMillisecond;
  return found;
}

using enum WaitKind;

}  // namespace

TEST_CASE("a join is held up by the sleep within it, and not by the work or the idle pool") {
  CHECK(holdups_of({{0, 1000, {{10, 990, kJoin}}},
                    {10, 990, {{100, 400, kSleep}}},
                    {5, 1000, {{6, 995, kCondition}}}}) == ByThread{{1, 300}});
}

TEST_CASE("the main thread's sleep holds a test up while another thread works") {
  CHECK(holdups_of({{0, 500, {{100, 400, kSleep}}}, {0, 500, {}}}) == ByThread{{0, 300}});
}

TEST_CASE("threads that sleep side by side count once") {
  CHECK(holdups_of(
            {{0, 300, {{10, 213, kJoin}}}, {10, 211, {{11, 210, kSleep}}}, {10, 212, {{11, 211, kSleep}}}}) ==
        ByThread{{0, 1}, {2, 200}});
}

TEST_CASE("a wait that nobody ended is the main thread's own") {
  CHECK(holdups_of({{0, 900, {{100, 800, kIo}}}, {0, 900, {{50, 850, kCondition}}}}) == ByThread{{0, 700}});
  CHECK(holdups_of({{0, 900, {{100, 900, kLock}}}, {0, 900, {{110, 900, kLock}}}}) == ByThread{{0, 800}});
}

TEST_CASE("a thread that polls is not taken for the one that was waited for") {
  Life poller = {0, 600, {}};
  for (uint64_t start = 0; start < 600; start += 6) poller.waits.emplace_back(start + 1, start + 6, kSleep);
  CHECK(holdups_of({{0, 600, {{10, 501, kIo}}}, poller}) == ByThread{{0, 491}});
}

TEST_CASE("a wait is handed on twice, also to a thread that ends outside traced code") {
  CHECK(holdups_of({{0, 600, {{10, 504, kIo}}},
                    {10, 503, {{10, 502, kChild}}},
                    {10, 501, {{20, 490, kSleep}, {495, 500, kOutside}}}})
            .at(2) == 470);
}

TEST_CASE("no moment counts twice, whatever the threads do") {
  std::mt19937 random(5);
  for (int round = 0; round < 300; ++round) {
    std::vector<Life> lives;
    for (int thread = 0; thread < 5; ++thread) {
      Life& life = lives.emplace_back(
          Life{thread == 0 ? 0 : random() % 500, thread == 0 ? 1000 : 500 + random() % 500});
      for (uint64_t time = life.start + random() % 9, end; (end = time + 1 + random() % 90) < life.end;
           time = end + random() % 9)
        life.waits.emplace_back(time, end, static_cast<WaitKind>(random() % 7));
    }
    std::vector<Holdup> holdups = profile_with(lives).holdups;
    REQUIRE(!holdups.empty());
    std::ranges::sort(holdups, {}, &Holdup::start);
    CHECK(std::ranges::adjacent_find(holdups, [](const Holdup& a, const Holdup& b) {
            return a.start + a.duration > b.start;
          }) == holdups.end());
  }
}

}  // namespace xraykit
