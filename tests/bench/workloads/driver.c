// Usage: PROGRAM ROUNDS THREADS [XRAY_MODE]. Runs the linked workload on each thread, and prints the
// nanoseconds that the slowest took. With a mode, starts it through XRay's interface, as LLVM's runtime
// needs.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void workload(long rounds);

__attribute__((weak)) int __xray_log_select_mode(const char* mode);
__attribute__((weak)) int __xray_log_init_mode(const char* mode, const char* options);
__attribute__((weak)) int __xray_patch(void);

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void* run(void* rounds) {
  workload(*(const long*)rounds);
  return NULL;
}

int main(int argc, char** argv) {
  long rounds = atol(argv[1]);
  if (argc > 3) {
    __xray_log_select_mode(argv[3]);
    __xray_log_init_mode(argv[3], "");
    __xray_patch();
  }
  pthread_t second;
  const int both = atoi(argv[2]) == 2;
  const long start = now();
  if (both) pthread_create(&second, NULL, run, &rounds);
  run(&rounds);
  if (both) pthread_join(second, NULL);
  printf("%ld\n", now() - start);
  return 0;
}
