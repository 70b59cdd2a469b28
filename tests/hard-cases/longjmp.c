// Jumps out of three frames 10,000 times; what follows has a larger frame, stack arguments, or comes through libc.
// expect: probe_outer=10000 probe_jump=10000 probe_after=5000 probe_wide=5000 probe_compare=1
// paths: main;probe_outer=10000 main;probe_after=5000 main;probe_wide=5000 main;probe_compare=1
// status: 0
#include <setjmp.h>
#include <stdlib.h>

#define PROBE __attribute__((noinline))
static jmp_buf back;
static volatile int sink, round_number;

PROBE void probe_jump(void) { if (sink >= 0) longjmp(back, 1); }
PROBE void probe_middle(void) { probe_jump(); sink += 1; }
PROBE void probe_outer(void) { probe_middle(); sink += 2; }
PROBE void probe_after(void) { volatile char room[512]; room[sink & 1] = 1; sink += room[sink & 1]; }
PROBE void probe_wide(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
  sink += (int)(a + b + c + d + e + f + g + h + i + j) & 1;
}
PROBE int probe_compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
  for (; round_number < 10000; round_number++) {
    if (setjmp(back) == 0) probe_outer();
    const long n = round_number;
    if (n % 2) probe_after(); else probe_wide(n, n, n, n, n, n, n, n, n, sink);
  }
  int pair[2] = {2, 1};
  qsort(pair, 2, sizeof *pair, probe_compare);
  return pair[0] != 1;
}
