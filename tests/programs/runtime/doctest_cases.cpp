#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <xraykit/doctest.h>

static volatile int sink;
__attribute__((noinline)) void probe() { sink = 1; }

TEST_CASE("three") {
  for (int i = 0; i < 3; i++) probe();
}

TEST_CASE("two subcases") {
  SUBCASE("a") { probe(); }
  SUBCASE("b") { probe(); }
}
