// Usage: PROGRAM PERIOD STEPS. Makes four million calls, of which one in PERIOD works for STEPS.
#include <stdlib.h>

static volatile unsigned long sink;

__attribute__((noinline)) void now_and_then(long steps) {
  for (long i = 0; i < steps; i++) sink = sink * 3 + 1;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const long period = atol(argv[1]), steps = atol(argv[2]);
  for (long i = 0; i < 4000000; i++) now_and_then(i % period == 0 ? steps : 0);
  return 0;
}
