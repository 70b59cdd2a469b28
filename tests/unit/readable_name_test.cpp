#include "names/readable_name.h"

#include <doctest/doctest.h>

#include <random>

#include "analysis/account.h"

namespace xraykit {
namespace {

const std::string kString = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >";

struct Example {
  std::string demangled, shortened;
};

// A view may shorten what --short-names already did, so that must change nothing.
void check_all(std::span<const Example> examples) {
  for (const Example& example : examples) {
    CHECK(short_name(example.demangled) == example.shortened);
    CHECK(short_name(example.shortened) == example.shortened);
  }
}

TEST_CASE("short names keep what tells functions apart") {
  const Example examples[] = {
      {"main", "main"},
      {"parse(char const*)", "parse(char const*)"},
      {"log(char const*, ...)", "log(char const*, ...)"},
      {"ns::Table::find(ns::Key const&, ns::Options const&) const &",
       "ns::Table::find(Key const&, Options const&)"},
      {"copy(char const*, char const*, unsigned long)", "copy(...)"},
      {"std::vector<int, std::allocator<int> >::push_back(int&&)", "std::vector<int>::push_back(int&&)"},
      {"greet[abi:cxx11](" + kString + " const&)", "greet(std::string const&)"},
      {kString + "::size() const", "std::string::size()"},
      {"std::__1::vector<int, std::__1::allocator<int>>::size[abi:v15006]() const",
       "std::vector<int>::size()"},
      {"unsigned long const& std::max<unsigned long>(unsigned long const&, unsigned long const&)",
       "std::max<unsigned long>(...)"},
      {"std::map<int, int, std::less<int>, std::allocator<std::pair<int const, int> > >::clear()",
       "std::map<int, int>::clear()"},
      {"void sort<some::very::long_type_name, another::one>()", "sort<long_type_name, one>()"},
      {"void sort<a_very_long_type_name_indeed>()", "sort<...>()"},
      {"(anonymous namespace)::helper((anonymous namespace)::Item*)", "helper(Item*)"},
      {"int (anonymous namespace)::twice<int>(int)", "twice<int>(int)"},
      {"fmt::v9::detail::count(int)", "fmt::detail::count(int)"},
      {"api::v2::get()", "api::v2::get()"},
      {"A::~A()", "A::~A()"},
      {"non-virtual thunk to A::run(int)", "non-virtual thunk to A::run(int)"},
      {"TLS init function for ns::counter", "TLS init function for ns::counter"},
      {"step(int) [clone .resume]", "step(int) [resume]"},
  };
  check_all(examples);
}

TEST_CASE("the brackets of operators and expressions open nothing") {
  const Example examples[] = {
      {"A::operator()(int) const", "A::operator()(int)"},
      {"A::operator[](int)", "A::operator[](int)"},
      {"A::operator->() const", "A::operator->()"},
      {"operator>>(In&, int&)", "operator>>(In&, int&)"},
      {"A::operator<=>(A const&) const", "A::operator<=>(A const&)"},
      {"bool operator< <int>(B<int>, B<int>)", "operator< <int>(B<int>, B<int>)"},
      {"bool operator<<int>(B<int>, B<int>)", "operator<<int>(B<int>, B<int>)"},
      {"Out& operator<< <int>(Out&, int)", "operator<< <int>(Out&, int)"},
      {"A::operator*() const", "A::operator*()"},
      {"operator new[](unsigned long)", "operator new[](unsigned long)"},
      {"A::operator unsigned int() const", "A::operator unsigned int()"},
      {"A::operator char const*() const", "A::operator char const*()"},
      {"A::operator void (*)(int)() const", "A::operator void (*)(int)()"},
      {"my_operator(int)", "my_operator(int)"},
      {"std::enable_if<(sizeof (int))<(8), void>::type put<int>(int)", "put<int>(int)"},
      {"std::enable_if<((3)>(2)), void>::type put<3>()", "put<3>()"},
      {"decltype (({parm#1}->size)()) size_of<A*>(A*)", "size_of<A*>(A*)"},
      {"decltype(auto) get<0>()", "get<0>()"},
      {"void (*handler<int>(int))(char)", "handler<int>(int)"},
      {"int (A::*member<A>())(char)", "member<A>()"},
      {"int (&row<3>(int)) [3]", "row<3>(int)"},
      {"call(void (*)(int), int)", "call(void (*)(int), int)"},
  };
  check_all(examples);
}

TEST_CASE("a lambda is named after the function around it") {
  const Example examples[] = {
      {"run(int, char)::{lambda(int)#2}::operator()(int) const", "run::{lambda#2}(int)"},
      {"A::f() const::{lambda()#1}::operator()() const::{lambda()#1}::operator()() const",
       "A::f::{lambda#1}::{lambda#1}()"},
      {"auto main::{lambda(auto:1)#1}::operator()<int>(int) const", "main::{lambda#1}<int>(int)"},
      {"run(int)::'lambda0'(int)::operator()(int) const", "run::{lambda#2}(int)"},
      {"void each<main::'lambda'(int)>(main::'lambda'(int))", "each<main::{lambda#1}>(main::{lambda#1})"},
      {"auto main::'lambda'(auto)::operator()<int>(int) const", "main::{lambda#1}<int>(int)"},
      {"main::$_0::operator()(int) const", "main::{lambda#0}(int)"},
      {"void each<main::{lambda(int)#1}>(main::{lambda(int)#1})", "each<main::{lambda#1}>(main::{lambda#1})"},
  };
  check_all(examples);
}

TEST_CASE("text that is no C++ name is left alone") {
  for (const char* text : {"", "my prog+0x1a40", "@(245a0)", "#12", "a<b", "f(", ")", "<script>", "operator"})
    CHECK(short_name(text) == text);
  CHECK(short_name(*named_function("load the index (cold)", Function::Kind::kSpan)) ==
        "load the index (cold)");
}

TEST_CASE("any nesting and any mix of brackets is safe") {
  std::string deep = "f";
  for (int i = 0; i < 100'000; ++i) deep += "<a";
  CHECK(short_name(deep + std::string(100'000, '>') + "()") == "f<a<a<a<...>>>>()");

  const char* parts[] = {"<",  ">", "(", ")",        "[",  "]", "{lambda", "}",
                         "::", " ", ",", "operator", "to", "*", "a",       "<char>"};
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string name;
    for (unsigned n = random() % 10; n > 0; --n) name += parts[random() % std::size(parts)];
    REQUIRE(short_name(name).size() <= 3 * name.size());
    REQUIRE(group_name(name).size() <= 3 * name.size());
  }
}

TEST_CASE("instantiations share a group name, and other functions have none") {
  CHECK(group_name("int twice<int>(int)") == "twice<...>");
  CHECK(group_name("Box<" + kString + " >::get() const") == "Box<...>::get");
  CHECK(group_name("sum(std::vector<int, std::allocator<int> > const&)").empty());
  CHECK(group_name("operator<<(Out&, int)").empty());
}

TEST_CASE("grouping adds instantiations up, and shortening keeps functions apart") {
  Profile profile;
  CallTree& tree = profile.threads.emplace_back().tree;
  for (const char* name : {"int twice<int>(int)", "long twice<long>(long)", "A::get()", "A::get() const"}) {
    const FunctionId id = profile.functions.intern(named_function(name, Function::Kind::kCode));
    tree[tree.child(CallTree::kRoot, id)].stats = {.count = 2, .timed = 2, .total = 10};
    profile.latency(id).add(5, 2);
  }
  group_instantiations(profile);
  shorten_names(profile);
  const std::vector<FunctionAccount> rows = account_functions(profile);
  REQUIRE(rows.size() == 3);
  CHECK(profile.functions[rows[0].function].name == "twice<...>");
  CHECK(rows[0].count == 4);
  CHECK(profile.latencies[0].bins()[0].calls == 4);
  CHECK(profile.functions[rows[2].function].name == "A::get()");
}

}  // namespace
}  // namespace xraykit
