// Programs whose functions get hot enough for stubs. The first argument picks one.
#include <execinfo.h>
#include <pthread.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xraykit/xraykit.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <functional>
#include <regex>
#include <string>
#include <thread>
#include <vector>

#define PROBE extern "C" __attribute__((noinline))
static thread_local volatile long sink;

struct Key {
  bool is_fatal;
};

// The project's own code, though it is in the standard library's namespace.
template <>
struct std::hash<Key> {
  size_t operator()(const Key& key) const { return key.is_fatal ? kill(getpid(), SIGKILL) : 0; }
};

PROBE void look_up(const Key& key) { sink = static_cast<long>(std::hash<Key>()(key)); }
PROBE void look_up_all(const std::vector<Key>& keys) { std::for_each(keys.begin(), keys.end(), look_up); }

PROBE void die_when_hot() {
  for (int i = 0; i <= 100000; i++) look_up_all({{i == 100000}});
}

PROBE void use_containers(long rounds) {
  std::vector<long> values;
  for (long i = 0; i < rounds; i++) values.push_back(i * 7919 % 1009);
  std::sort(values.begin(), values.end());
}

PROBE void build_patterns() {
  for (int i = 0; i < 200; i++) sink = std::regex("([a-z]+)-(\\d{1,4})|x*y?").mark_count();
}

static void in_threads(long count, void (*work)()) {
  std::vector<std::thread> threads;
  threads.reserve(static_cast<size_t>(count));
  for (long i = 0; i < count; i++) threads.emplace_back(work);
  for (std::thread& thread : threads) thread.join();
}

static pthread_barrier_t barrier;

PROBE void recurse(long depth) {
  if (depth > 1) recurse(depth - 1);
  sink = depth;
}

template <int kNumber>
__attribute__((noinline)) void numbered() {
  sink = kNumber;
}

template <int... kNumbers>
static void call_each(std::integer_sequence<int, kNumbers...>) {
  (numbered<kNumbers>(), ...);
}

PROBE void call_two_hundred() { call_each(std::make_integer_sequence<int, 200>()); }
PROBE void step() { sink = 1; }

// Case N calls `step` N % 97 times on each of two threads, one of which outlives it.
PROBE void run_cases(long count) {
  static long steps;
  pthread_barrier_init(&barrier, nullptr, 2);
  std::thread([] {
    while (sink >= 0) {
      pthread_barrier_wait(&barrier);
      for (long i = 0; i < steps; i++) step();
      pthread_barrier_wait(&barrier);
    }
  }).detach();
  for (long number = 0; number < count; number++) {
    xraykit_case_begin(std::to_string(number).c_str());
    steps = number % 97;
    pthread_barrier_wait(&barrier);
    call_two_hundred();
    for (long i = 0; i < steps; i++) step();
    pthread_barrier_wait(&barrier);
    xraykit_case_end();
  }
}

static volatile sig_atomic_t unwinds, short_unwinds;
static int least_depth;

// Whatever instruction the signal comes at, the unwinder must get past it.
static void unwind(int) {
  void* frames[64];
  short_unwinds = short_unwinds + (backtrace(frames, 64) < least_depth + 2);
  unwinds = unwinds + 1;
}

PROBE int unwind_from_stubs() {
  void* frames[64];
  least_depth = backtrace(frames, 64);
  std::vector<int> values(1);
  for (int i = 0; i < 100000; i++, step()) sink = values[0];
  signal(SIGALRM, unwind);
  itimerval often = {{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &often, nullptr);
  for (; unwinds < 2000; step()) sink = values[0];
  often = {};
  setitimer(ITIMER_REAL, &often, nullptr);
  return short_unwinds;
}

PROBE void heavy(long nanoseconds) {
  if (nanoseconds == 0) return;
  timespec start, now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < nanoseconds);
}

PROBE void wrapper() { heavy(200'000); }

// Each thread, child or case is over sooner than a tick.
static void run_briefly(char kind) {
  for (int i = 0; i < 100000; ++i) heavy(0);
  for (int i = 0; i < 100; ++i) {
    if (kind == 't') std::thread(wrapper).join();
    if (kind == 'f' && fork() == 0) wrapper(), _exit(0);
    if (kind == 'f') wait(nullptr);
    if (kind == 'c') xraykit_case_begin(std::to_string(i).c_str()), wrapper(), xraykit_case_end();
  }
}

PROBE void call_until_fatal(const std::function<void(bool)>& function) {
  for (int i = 0; i <= 100001; ++i) function(i == 100000);
}

int main(int, char** argv) {
  static long number;
  number = argv[2] != nullptr ? atol(argv[2]) : 0;
  const auto is = [&](const char* name) { return strcmp(argv[1], name) == 0; };
  if (is("die")) die_when_hot();
  if (is("containers")) in_threads(number, [] { use_containers(20000); });
  if (is("regex")) {
    use_containers(100000);
    build_patterns();
  }
  if (is("wide") || is("deep")) pthread_barrier_init(&barrier, nullptr, static_cast<unsigned>(number));
  if (is("wide")) in_threads(number, [] { call_two_hundred(), pthread_barrier_wait(&barrier); });
  if (is("deep")) in_threads(number, [] { recurse(20000), pthread_barrier_wait(&barrier); });
  if (is("cases")) run_cases(number);
  if (is("brief") && argv[2] != nullptr) run_briefly(argv[2][0]);
  if (is("lambda")) call_until_fatal([](bool is_fatal) { sink = is_fatal ? raise(SIGKILL) : 0; });
  return is("unwind") ? unwind_from_stubs() : 0;
}
