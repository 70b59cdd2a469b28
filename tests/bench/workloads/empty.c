// Calls that do nothing: the tracer's cost and no more.
__attribute__((noinline)) void nothing(void) { __asm__ volatile(""); }

void workload(long rounds) {
  for (long i = 0; i < rounds * 100000; i++) nothing();
}
