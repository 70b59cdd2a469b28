#include "analysis/library_folding.h"

#include <doctest/doctest.h>

#include <random>

#include "analysis/account.h"

namespace xraykit {
namespace {

bool library(const char* name, const char* file) { return is_library({.name = name, .file = file}); }

TEST_CASE("the source file says what is library, or else the namespace") {
  CHECK(library("operator new(unsigned long, void*)", "/usr/include/c++/12/new"));
  CHECK(library("testing::Test::Run()", "build/_deps/googletest-src/googletest/src/gtest.cc"));
  CHECK(library("__gthread_self()", "/usr/include/x86_64-linux-gnu/c++/12/bits/gthr-default.h"));
  CHECK(library("doctest::Context::run()", "doctest.h"));
  CHECK(library("void std::sort<int*>(int*, int*)", ""));
  CHECK_FALSE(library("std::hash<Key>::operator()(Key const&) const", "src/key.h"));
  CHECK_FALSE(library("testing::make_fixture()", "src/gtest_helpers.cpp"));
  CHECK_FALSE(library("std::vector<int> numbers<int>()", ""));
  CHECK_FALSE(is_library(*named_function("std::sort", Function::Kind::kSpan)));
}

TEST_CASE("library time goes to the caller, and callbacks stay") {
  enum : FunctionId { kRunner, kTest, kSort, kCompare };
  const std::vector<bool> flags = {true, false, true, false};
  CallTree tree;
  NodeId node = CallTree::kRoot;
  uint64_t total = 100;
  for (const FunctionId function : {kRunner, kRunner, kTest, kSort, kSort, kCompare}) {
    node = tree.child(node, function);
    tree[node].stats = {.count = 1, .total = total -= 10, .overhead = 1};
  }
  const CallTree folded = fold_library(tree, flags);
  REQUIRE(folded.size() == 4);
  CHECK(folded.expand_path(3) == std::vector<FunctionId>{kCompare, kTest, kRunner});
  CHECK(folded.self_times() == std::vector<uint64_t>{0, 20, 30, 40});
  CHECK(folded[2].stats.count == 1);
  CHECK(folded[2].stats.overhead == 3);

  const std::vector<Span> spans = {
      {0, 9, kTest, 0}, {1, 5, kSort, 1}, {2, 1, kCompare, 2}, {7, 1, kCompare, 1}};
  CHECK(fold_library(spans, flags) ==
        std::vector<Span>{{0, 9, kTest, 0}, {2, 1, kCompare, 1}, {7, 1, kCompare, 1}});
}

TEST_CASE("folding keeps the project's counts and totals, and the sum of net self times") {
  std::mt19937 random(7);
  Profile profile;
  for (const char* name : {"a()", "b()", "c()", "std::x()", "std::y()"})
    profile.functions.intern(named_function(name, Function::Kind::kCode));
  CallTree& tree = profile.threads.emplace_back().tree;
  for (int i = 0; i < 500; ++i) tree.child(random() % tree.size(), random() % 5);
  for (NodeId id = tree.size(); id-- > 1;) {
    tree[id].stats += {.count = 1 + random() % 9, .total = random() % 100, .overhead = random() % 100};
    tree[tree[id].parent].stats.total += tree[id].stats.total;
  }
  const std::vector<FunctionAccount> before = account_functions(profile);
  fold_library(profile);
  const std::vector<FunctionAccount> after = account_functions(profile);
  for (FunctionId id = 0; id < 3; ++id) {
    CHECK(after[id].count == before[id].count);
    CHECK(after[id].total == before[id].total);
  }
  const auto net_sum = [](const std::vector<FunctionAccount>& rows) {
    uint64_t sum = 0;
    for (const FunctionAccount& row : rows) sum += row.net_self;
    return sum;
  };
  CHECK(net_sum(after) == net_sum(before));
}

}  // namespace
}  // namespace xraykit
