#include <gtest/gtest.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <string>
#include <thread>
#include <vector>

namespace shop {

bool cheaper(int a, int b) { return a < b; }

template <typename T>
T twice(const T& value) {
  return value + value;
}

std::vector<int> sorted_prices(int count) {
  std::vector<int> prices;
  for (int i = 0; i < count; ++i) prices.push_back(twice(i * 7919 % 1000));
  std::sort(prices.begin(), prices.end(), cheaper);
  return prices;
}

void wait_for_stock(unsigned microseconds) { usleep(microseconds); }

template <typename Count>
void descend(Count levels) {
  if (levels == 0) raise(SIGSEGV);
  if (levels > 0) descend(levels - 1);
}

}  // namespace shop

// An assembler name may hold anything.
void hostile() asm("<img/src=x/onerror=alert(2)></script><!--");
void hostile() { shop::wait_for_stock(1000); }

TEST(Suite, Sorts) {
  EXPECT_EQ(shop::sorted_prices(2000).front(), 0);
  EXPECT_EQ(shop::twice(std::string("a")), "aa");
  EXPECT_EQ(shop::twice(1.0), 2.0);
}

TEST(Suite, CountsInThreads) {
  std::thread worker([] {
    pthread_setname_np(pthread_self(), "<b>worker</b>");
    shop::wait_for_stock(30'000);
  });
  shop::sorted_prices(500);
  worker.join();
}

TEST(Suite, Fails) { EXPECT_TRUE(shop::cheaper(2, 1)); }

TEST(Suite, Crashes) { shop::descend(40); }

TEST(Suite, Hangs) {
  for (;;) shop::wait_for_stock(60'000'000);
}

TEST(Suite, HostileNames) { hostile(); }
