// Each argument is a job. Built with -DQUADRATIC, has_duplicates() compares every pair.
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

static bool same_item(int a, int b) { return a == b; }

bool has_duplicates(const std::vector<int>& sorted) {
  const int* items = sorted.data();
  const size_t count = sorted.size();
  for (size_t i = 1; i < count; ++i) {
#ifdef QUADRATIC
    for (size_t j = 0; j + 1 < i; ++j)
      if (same_item(items[j], items[i])) return true;
#endif
    if (same_item(items[i - 1], items[i])) return true;
  }
  return false;
}

std::vector<int> stock(size_t count) {
  std::vector<int> items(count);
  std::iota(items.rbegin(), items.rend(), 0);
  std::sort(items.begin(), items.end());
  return items;
}

void wait_for_supplier() { usleep(60'000); }
void read_label() { std::abort(); }
void scan_shelf() { read_label(); }

void count_in_background() {
  pthread_setname_np(pthread_self(), "counter<\"1\">");
  stock(50);
}

int main(int argc, char** argv) {
  for (const std::string job : std::vector(argv + 1, argv + argc)) {
    if (job == "audit" && has_duplicates(stock(1000))) return 1;
    if (job == "restock") stock(300);
    if (job == "wait") wait_for_supplier();
    if (job == "crash") scan_shelf();
    if (job == "thread") std::thread(count_in_background).join();
  }
}
