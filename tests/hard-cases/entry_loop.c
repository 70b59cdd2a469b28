// Optimised, each of these begins with its loop, and clang puts the entry sled inside it. A turn is no call, but
// a call that is made again after a longjmp out of it is one.
// expect: probe_drain=2000 probe_long=7 probe_then_call=5 probe_after=10 probe_leave=900
// paths: main;probe_drain=2000 main;probe_then_call;probe_after=10 main;probe_leave=900
// status: 0
#include <setjmp.h>

#define PROBE __attribute__((noinline))
#define TEN(x) x x x x x x x x x x
static volatile int left, sink, must_leave = 1;
static jmp_buf back;

PROBE void probe_drain(void) {
  while (--left > 0) continue;
}
PROBE void probe_long(void) {
  do {
    TEN(TEN(sink = 1;))
  } while (--left > 0);
}
PROBE void probe_after(void) { sink = 2; }
PROBE void probe_then_call(void) {
  while (--left > 0) continue;
  probe_after();
  probe_after();
  sink = 3;
}
PROBE void probe_leave(void) {
  if (must_leave) longjmp(back, 1);
}

int main(void) {
  for (volatile int i = 0; i < 2000; i++) left = 9, probe_drain();
  for (volatile int i = 0; i < 7; i++) left = 50, probe_long();
  for (volatile int i = 0; i < 900; i++)
    if (setjmp(back) == 0) probe_leave();
  for (volatile int i = 0; i < 5; i++) left = 50, probe_then_call();
  return 0;
}
