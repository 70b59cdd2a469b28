// The catcher is in libstdc++, which is not traced and swallows the exception of a stream buffer.
// expect: probe_thrower=1000 probe_after=1000
// paths: main;probe_after=1000
// status: 0
#include <ostream>

#define PROBE extern "C" __attribute__((noinline))
static volatile int sink;

PROBE void probe_thrower() { if (sink >= 0) throw 1; }
PROBE void probe_after() { sink = 1; }

struct Failing : std::streambuf {
  int overflow(int) override { probe_thrower(); return 0; }
};

int main() {
  Failing buffer;
  for (int i = 0; i < 1000; i++) {
    std::ostream stream(&buffer);
    stream.put('x');
    probe_after();
  }
  return sink != 1;
}
