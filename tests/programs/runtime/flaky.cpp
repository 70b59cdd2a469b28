// Tests that fail in every third run, each for the reason that its name gives. A file counts the runs.
#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <thread>

namespace {

bool is_unlucky(const std::string& test) {
  std::ofstream(test + ".runs", std::ios::app) << 'x';
  return std::filesystem::file_size(test + ".runs") % 3 == 0;
}

std::atomic<int> g_balance, g_reads;

int read_balance() { return g_balance; }
void write_balance(int balance) { g_balance = balance; }

void deposit(bool lingers) {
  const int balance = read_balance();
  // So that the two writes lie closer together than the stale read does to either.
  if (++g_reads == 2 && balance == 0) usleep(20'000);
  while (lingers && g_balance == 0) usleep(100);
  write_balance(balance + 1);
}

TEST(Flaky, Race) {
  const bool overlap = is_unlucky("race");
  std::thread first(deposit, overlap);
  while (overlap ? g_reads == 0 : g_balance == 0) usleep(100);
  std::thread(deposit, false).join();
  first.join();
  EXPECT_EQ(g_balance, 2);
}

bool g_has_session = true;
void drop_session() { g_has_session = false; }
void on_timeout() { drop_session(); }

void serve(int delay_ms) {
  usleep(static_cast<useconds_t>(delay_ms) * 100);
  if (delay_ms > 20) on_timeout();
}

void log_out() {}

TEST(Flaky, Timer) {
  serve(is_unlucky("timer") ? 30 : 1);
  ASSERT_TRUE(g_has_session);
  log_out();
}

int load_saved_orders() { return 5; }
int start_empty() { return 0; }

TEST(Flaky, LeftoverFile) {
  EXPECT_EQ(std::filesystem::remove("orders") ? load_saved_orders() : start_empty(), 0);
  if (is_unlucky("file")) std::ofstream("orders") << 5;
}

int g_precision = 2;
int precision() { return g_precision; }

TEST(Order, Victim) { EXPECT_EQ(precision(), 2); }
TEST(Order, Bystander) { EXPECT_GT(precision(), 0); }
TEST(Order, Polluter) { g_precision = 9; }

TEST(Flaky, NoTrace) { EXPECT_FALSE(is_unlucky("none")); }

}  // namespace
