// Programs that compute or wait in known places, beside a pool of idle threads. The argument picks one.
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xraykit/xraykit.h>

#include <condition_variable>
#include <csetjmp>
#include <cstring>
#include <ctime>
#include <mutex>
#include <thread>
#include <vector>

#define PROBE extern "C" __attribute__((noinline))

constexpr long kMilliseconds = 200;
static std::mutex pool_mutex, busy_mutex;
static std::condition_variable pool_woken;
static bool is_over;

PROBE void idle() {
  std::unique_lock lock(pool_mutex);
  pool_woken.wait(lock, [] { return is_over; });
}

PROBE void compute(long milliseconds) {
  timespec start, now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < milliseconds * 1000000);
}

PROBE void nap() { std::this_thread::sleep_for(std::chrono::milliseconds(kMilliseconds)); }
PROBE void poll_nothing() { poll(nullptr, 0, kMilliseconds); }
PROBE void join_sleeper() { std::thread(nap).join(); }
PROBE void take_lock() { const std::lock_guard lock(busy_mutex); }

PROBE void run_child(bool is_traced) {
  if (fork() == 0) {
    if (!is_traced) execlp("sleep", "sleep", "0.2", nullptr);
    nap();
    _exit(0);
  }
  wait(nullptr);
}

PROBE void hang(bool spins) {
  if (spins) compute(1000 * kMilliseconds);
  take_lock();
}

// A worker waits from one case to the next but one.
PROBE void run_cases() {
  xraykit_case_begin("starts");
  std::thread worker(take_lock);
  usleep(10000);
  xraykit_case_end();
  xraykit_case_begin("sleeps");
  nap();
  xraykit_case_end();
  xraykit_case_begin("wakes");
  busy_mutex.unlock();
  worker.join();
  xraykit_case_end();
}

static jmp_buf landing;
PROBE void jump() { longjmp(landing, 1); }
PROBE void nap_after_jump() {
  if (setjmp(landing) == 0) jump();
  usleep(kMilliseconds * 1000);
}

int main(int, char** argv) {
  const auto is = [&](const char* name) { return strcmp(argv[1], name) == 0; };
  std::vector<std::thread> pool(is("child") || is("program") ? 0 : 4);
  for (std::thread& thread : pool) thread = std::thread(idle);
  busy_mutex.lock();
  if (is("compute")) std::thread(compute, kMilliseconds).join();
  if (is("sleep")) nap();
  if (is("jump")) nap_after_jump();
  if (is("poll")) poll_nothing();
  if (is("join")) join_sleeper();
  if (is("child") || is("program")) run_child(is("child"));
  if (is("spin") || is("deadlock")) hang(is("spin"));
  if (is("cases")) run_cases();
  {
    const std::lock_guard lock(pool_mutex);
    is_over = true;
  }
  pool_woken.notify_all();
  for (std::thread& thread : pool) thread.join();
}
