// Two clock reads and nothing else, as many times as empty.c calls: the floor for timing every call.
void workload(long rounds) {
  for (long i = 0; i < rounds * 100000; i++) __asm__ volatile("rdtsc; rdtsc" : : : "rax", "rdx");
}
