// Two phases, one of tiny calls and one of none. Usage: PROGRAM CALLS STEPS. Prints the nanoseconds of each.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static volatile unsigned long sink;

__attribute__((noinline)) unsigned long tiny(unsigned long value) { return value * 3 + 1; }

__attribute__((noinline)) void with_calls(long calls) {
  for (long i = 0; i < calls; i++) sink = tiny(sink);
}

__attribute__((noinline)) void without_calls(long steps) {
  for (long i = 0; i < steps; i++) sink = sink * 3 + 1;
}

static long timed(void (*phase)(long), const char* size) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  phase(atol(size));
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  printf("%ld\n", timed(with_calls, argv[1]));
  printf("%ld\n", timed(without_calls, argv[2]));
  return 0;
}
