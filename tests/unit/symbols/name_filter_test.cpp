#include "symbols/name_filter.h"

#include <doctest/doctest.h>

using namespace xraykit;

namespace {

using Ranges = std::vector<NameFilter::Range>;

bool matches(const std::string& glob, const char* name) {
  const Symbol symbol = {.begin = 16, .end = 32, .name = name};
  return !NameFilter({}, {glob}).excluded_ranges({&symbol, 1}).empty();
}

}  // namespace

TEST_CASE("a glob matches the qualified name, however people spell it") {
  const char* get = "_ZNK2ns3BoxIiE3getIlEEiT_";
  for (const char* glob :
       {"ns::*", "*::get", "ns::Box::get", "ns::Box<int>::*", "ns::Box<*>::ge?<long>", "[mn]s::*"})
    CHECK_MESSAGE(matches(glob, get), glob);
  for (const char* glob : {"get", "int *", "*(long)*", "ns::Box<long>::*", "NS::*", ""})
    CHECK_MESSAGE(!matches(glob, get), glob);
  CHECK(matches("greet", "_Z5greetB5cxx11v"));
  CHECK(matches("greet[abi:cxx11]", "_Z5greetB5cxx11v"));
  CHECK(matches("*::operator[]", "_ZN1AixEi"));
  CHECK(matches("A::operator\\*", "_ZN1AdeEv"));
  CHECK(!matches("A::operator\\*", "_ZN1AixEi"));
  CHECK(matches("hidden", "_ZN12_GLOBAL__N_16hiddenEv"));
  CHECK(matches("(anonymous namespace)::*", "_ZN12_GLOBAL__N_16hiddenEv"));
  CHECK(matches("step", "step.constprop.0"));
}

TEST_CASE("excluded ranges are sorted and apart, and exclude wins") {
  const Symbol symbols[] = {{10, 20, "a1"}, {20, 30, "a2"}, {40, 50, "b"}, {40, 50, "alias"}, {60, 70, "c"}};
  CHECK(NameFilter({}, {}).excluded_ranges(symbols).empty());
  CHECK(NameFilter({}, {"a?", "c"}).excluded_ranges(symbols) == Ranges{{10, 30}, {60, 70}});
  CHECK(NameFilter({}, {"alias"}).excluded_ranges(symbols) == Ranges{{40, 50}});
  CHECK(NameFilter({"a?", "b"}, {"a2"}).excluded_ranges(symbols) ==
        Ranges{{0, 10}, {20, 40}, {50, UINT64_MAX}});
  CHECK(NameFilter({"nothing"}, {}).excluded_ranges(symbols) == Ranges{{0, UINT64_MAX}});
}
