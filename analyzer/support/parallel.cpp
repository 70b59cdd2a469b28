#include "support/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace xraykit {

unsigned worker_count() {
  constexpr int kMostWorkers = 16;
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return kMostWorkers;
  return static_cast<unsigned>(std::clamp(CPU_COUNT(&cores), 1, kMostWorkers));
}

void parallel_for(size_t count, const std::function<void(size_t, unsigned)>& job) {
  std::atomic<size_t> next = 0;
  std::exception_ptr failure;
  std::once_flag first_failure;
  const auto work = [&](unsigned worker) {
    try {
      for (size_t index = next++; index < count; index = next++) job(index, worker);
    } catch (...) {
      next = count;
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> helpers;
    const size_t workers = std::min<size_t>(worker_count(), count);
    for (unsigned worker = 1; worker < workers; ++worker) helpers.emplace_back(work, worker);
    work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace xraykit
