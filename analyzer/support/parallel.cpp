#include "support/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace xraykit {

unsigned worker_count() {
  constexpr int kMostWorkers = 16;
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return kMostWorkers;
  return static_cast<unsigned>(std::clamp(CPU_COUNT(&cores), 1, kMostWorkers));
}

void parallel_for(size_t count, const std::function<void(size_t, unsigned)>& job, unsigned most_workers) {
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
    const size_t workers = std::min<size_t>(most_workers, count);
    for (unsigned worker = 1; worker < workers; ++worker) helpers.emplace_back(work, worker);
    work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_in_order(size_t count, const std::function<std::function<void()>(size_t)>& prepare) {
  std::vector<std::function<void()>> waiting(2 * size_t{worker_count()});
  size_t finished = 0;
  bool failed = false;
  std::mutex mutex;
  std::condition_variable progress;
  const auto hand_in = [&](size_t index, std::function<void()> step) {
    std::unique_lock lock(mutex);
    progress.wait(lock, [&] { return failed || index < finished + waiting.size(); });
    if (failed) return;
    waiting[index % waiting.size()] = std::move(step);
    // A slot is empty while its step runs, so no second thread gets past it.
    while ((step = std::exchange(waiting[finished % waiting.size()], nullptr))) {
      lock.unlock();
      std::exchange(step, nullptr)();
      lock.lock();
      ++finished;
      progress.notify_all();
    }
  };
  parallel_for(count, [&](size_t index, unsigned) {
    try {
      hand_in(index, prepare(index));
    } catch (...) {
      const std::lock_guard lock(mutex);
      failed = true;
      progress.notify_all();
      throw;
    }
  });
}

}  // namespace xraykit
