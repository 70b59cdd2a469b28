// At -Os the calls below become conditional jumps, before which clang 14 puts a sled with the flags live.
// expect: probe_choose=3000 probe_low=1000 probe_high=1000 probe_next=3000
// paths: main;probe_choose=3000 main;probe_next=3000
// flags: -Os
// status: 0
#define PROBE __attribute__((noinline))
static volatile int low, high, neither, sink;

PROBE void probe_low(void) { low += 1; }
PROBE void probe_high(void) { high += 1; }
PROBE void probe_next(void) { sink += 1; }
PROBE void probe_choose(int n) {
  if (n == 0) return probe_low();
  if (n == 2) return probe_high();
  neither += 1;
}

int main(void) {
  for (volatile int i = 0; i < 3000; i++) {
    probe_choose(i % 3);
    probe_next();
  }
  return low != 1000 || high != 1000 || neither != 1000;
}
