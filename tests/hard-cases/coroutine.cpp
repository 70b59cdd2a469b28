// A C++20 coroutine that is resumed in turn by main and by other threads.
// expect: probe_step=100 probe_resume=100
// status: 0
#include <pthread.h>

#include <coroutine>

#define PROBE extern "C" __attribute__((noinline))
static volatile int steps;

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

PROBE void probe_step() { steps = steps + 1; }
PROBE void *probe_resume(void *task) {
  static_cast<Task *>(task)->handle.resume();
  return steps < 0 ? task : nullptr;
}

static Task count() {
  for (;;) {
    probe_step();
    co_await std::suspend_always{};
  }
}

int main() {
  Task task = count();
  for (int i = 0; i < 50; i++) {
    probe_resume(&task);
    pthread_t thread;
    if (pthread_create(&thread, nullptr, probe_resume, &task) != 0 || pthread_join(thread, nullptr) != 0) return 2;
  }
  task.handle.destroy();
  return steps != 100;
}
