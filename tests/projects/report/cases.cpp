// Several GoogleTest cases in one binary. The last one aborts when CRASH is set.
#include <gtest/gtest.h>
#include <unistd.h>
#include <xraykit/gtest.h>

#include <cstdlib>
#include <thread>

void step(int microseconds) {
  if (microseconds != 0) usleep(microseconds);
}

void give_up() { std::abort(); }

TEST(Walk, Quickly) {
  for (int i = 0; i < 300; ++i) step(0);
}

TEST(Walk, OnAThread) { std::thread(step, 20'000).join(); }

TEST(Walk, OffACliff) { EXPECT_DEATH(give_up(), ""); }

TEST(Walk, Home) {
  step(0);
  if (std::getenv("CRASH") != nullptr) give_up();
}
