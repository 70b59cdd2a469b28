// Small behaviours for the runtime's tests. The first argument picks one.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PROBE __attribute__((noinline))
static _Thread_local volatile long sink;

static long now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

PROBE void leaf(void) { sink += 1; }
PROBE void inner(int signo) { sink = raise(signo); }
PROBE void outer(int signo) {
  inner(signo);
  sink += 1;
}
PROBE void hang(void) {
  puts("ready");
  fflush(stdout);
  while (sink >= 0) pause();
}

PROBE void sleeper(void) { sink = usleep(200000); }

PROBE void busy(void) {
  for (int i = 0; i < 20000000; i++) sink += 1;
}
PROBE void wrapper_one(void) {
  busy();
  sink += 1;
}
PROBE void wrapper_two(void) {
  busy();
  sink += 2;
}

PROBE void recurse(long depth) {
  if (depth > 1) recurse(depth - 1);
  sink += 1;
}

// Every call is on a path of its own.
PROBE void right(int depth);
PROBE void left(int depth) {
  if (depth > 0) {
    left(depth - 1);
    right(depth - 1);
  }
  sink += 1;
}
PROBE void right(int depth) {
  if (depth > 0) {
    right(depth - 1);
    left(depth - 1);
  }
  sink += 2;
}

// It prints how long its slow call took, by the clock that the recording must agree with.
PROBE void mostly_fast(int slow, int spins) {
  if (!slow) return;
  struct timespec start, now;
  clock_gettime(CLOCK_MONOTONIC, &start);
  if (!spins) usleep(20000);
  do clock_gettime(CLOCK_MONOTONIC, &now);
  while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 20000000);
}
PROBE void hot_loop(long calls, int spins) {
  for (long i = 1; i <= calls; i++) mostly_fast(i == 10000000, spins);
}

PROBE void* short_thread(void* unused) {
  leaf();
  return unused;
}

static sem_t started;
PROBE void* named_late(void* how) {
  leaf();
  if (how != NULL) prctl(PR_SET_NAME, how);
  sem_post(&started);
  while (sink >= 0) pause();
  return NULL;
}

static int name_threads(void) {
  pthread_t threads[2];
  sem_init(&started, 0, 0);
  for (int i = 0; i < 2; i++) {
    pthread_create(&threads[i], NULL, named_late, i == 0 ? "by \"prctl\"" : NULL);
    sem_wait(&started);
  }
  pthread_setname_np(threads[1], "by-another");
  return kill(getpid(), SIGKILL);
}

static int run_short_threads(long count) {
  for (long i = 0; i < count; i++) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, short_thread, NULL) != 0 || pthread_join(thread, NULL) != 0) return 1;
  }
  return 0;
}

// Each thread counts its calls in a shared file, straight after making them.
PROBE void counted_inner(void) { sink += 1; }
PROBE void counted(long depth) {
  if (depth % 7 != 0) recurse(depth % 200);
  counted_inner();
  sink += 1;
}
PROBE void* count_for_ever(void* counter) {
  for (volatile long* calls = counter; sink >= 0; ++*calls) counted(*calls);
  return NULL;
}

static int count_until_killed(const char* path) {
  long* counters = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, open(path, O_RDWR), 0);
  pthread_t thread;
  puts("ready");
  fflush(stdout);
  for (int i = 1; i < 3; i++) pthread_create(&thread, NULL, count_for_ever, counters + 16L * i);
  return count_for_ever(counters) != NULL;
}

PROBE void* keeps_errno(void* unused) { return errno == EDOM ? unused : &started; }
__attribute__((no_instrument_function))
#ifdef __clang__
__attribute__((xray_never_instrument))
#endif
static void* set_errno(void* unused) {
  errno = EDOM;
  return keeps_errno(unused);
}

static int check_errno(void) {
  pthread_t thread;
  void* result = &started;
  pthread_create(&thread, NULL, set_errno, NULL);
  pthread_join(thread, &result);
  return result != NULL;
}

static int fork_children(const char* self) {
  for (int how = 0; how < 3; how++) {
    if (fork() == 0) {
      leaf();
      if (how == 0) exit(0);
      if (how == 1) execl(self, self, "leaf", "1", (char*)NULL);
      _exit(0);
    }
    wait(NULL);
  }
  return 0;
}

int main(int argc, char** argv) {
  const char* what = argc > 1 ? argv[1] : "";
  const long number = argc > 2 ? atol(argv[2]) : 0;
  const struct rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  if (strcmp(what, "signal") == 0) outer((int)number);
  if (strcmp(what, "hang") == 0) hang();
  if (strcmp(what, "recurse") == 0) recurse(number);
  if (strcmp(what, "explode") == 0) left((int)number);
  if (strcmp(what, "slow-sleep") == 0) hot_loop(number, 0);
  if (strcmp(what, "slow-spin") == 0) hot_loop(number, 1);
  if (strcmp(what, "slow-last") == 0) {
    hot_loop(number, 0);
    mostly_fast(1, 1);
  }
  if (strcmp(what, "names") == 0) return name_threads();
  if (strcmp(what, "threads") == 0) return run_short_threads(number);
  if (strcmp(what, "count") == 0) return count_until_killed(argv[2]);
  if (strcmp(what, "errno") == 0) return check_errno();
  if (strcmp(what, "children") == 0) return fork_children(argv[0]);
  if (strcmp(what, "exec") == 0) return execl("/bin/true", "true", (char*)NULL);
  if (strcmp(what, "leaf") == 0)
    for (long i = 0; i < number; i++) leaf();
  if (strcmp(what, "wrappers") == 0) {
    busy();
    wrapper_one();
    wrapper_two();
  }
  if (strcmp(what, "sleep") == 0) {
    const long start = now_ns();
    sleeper();
    printf("%ld\n", now_ns() - start);
  }
  return 0;
}
