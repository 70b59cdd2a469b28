// The function that catches is not traced, and calls on from a deeper stack than the throw came from.
// expect: probe_thrower=10000 probe_after=10000
// paths: main;probe_caller;probe_outer=10000 main;probe_caller;probe_after=10000
// status: 0
#define PROBE extern "C" __attribute__((noinline))
#ifdef __clang__
#define UNTRACED __attribute__((noinline, xray_never_instrument, no_instrument_function))
#else
#define UNTRACED __attribute__((noinline, no_instrument_function))
#endif
static volatile int sink;

PROBE void probe_thrower() { if (sink >= 0) throw 1; }
PROBE void probe_outer() { probe_thrower(); sink = 1; }
PROBE void probe_after() { sink = 2; }

UNTRACED static void deep_call() {
  volatile char room[2048];
  room[0] = 0;
  probe_after();
  sink = room[0];
}

UNTRACED static void catcher() {
  try { probe_outer(); } catch (int) { deep_call(); }
}

PROBE void probe_caller() {
  for (int i = 0; i < 10000; i++) catcher();
  sink = 3;
}

int main() {
  probe_caller();
  return sink != 3;
}
