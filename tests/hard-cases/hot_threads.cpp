// Threads that start at different moments run the same functions while those are being given stubs.
// expect: probe_add=960000 probe_sum=9600 probe_worker=24
// status: 0
#include <algorithm>
#include <numeric>
#include <thread>
#include <vector>

#define PROBE extern "C" __attribute__((noinline))

PROBE long probe_add(long a, long b) { asm volatile(""); return a + b; }
PROBE long probe_sum(const std::vector<long>& values) { return std::accumulate(values.begin(), values.end(), 0L, probe_add); }

PROBE void probe_worker(long* result) {
  for (int round = 0; round < 400; round++) {
    std::vector<long> values;
    for (long i = 100; i > 0; i--) values.push_back(i);
    std::sort(values.begin(), values.end());
    *result += probe_sum(values);
  }
}

int main() {
  std::vector<long> results(24);
  std::vector<std::thread> threads;
  for (long& result : results) threads.emplace_back(probe_worker, &result);
  for (std::thread& thread : threads) thread.join();
  return std::count(results.begin(), results.end(), 400 * 5050) != 24;
}
