#include <xraykit/gtest.h>

#include <cstdlib>
#include <thread>

static volatile int sink;
__attribute__((noinline)) void probe() { sink = 1; }
__attribute__((noinline)) void fatal() { std::abort(); }

TEST(Suite, Three) {
  for (int i = 0; i < 3; i++) probe();
}

TEST(Suite, FiveInAThread) {
  std::thread([] {
    for (int i = 0; i < 5; i++) probe();
  }).join();
}

TEST(SuiteDeathTest, Dies) { EXPECT_DEATH(fatal(), ""); }
