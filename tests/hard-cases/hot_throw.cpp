// Exceptions pass through hot functions and through the standard library's, which keep no frames.
// expect: probe_check=200000 probe_visit=20000 probe_after=2000
// paths: main;probe_visit=20000 main;probe_after=2000
// status: 0
#include <algorithm>
#include <array>

#define PROBE extern "C" __attribute__((noinline))
static volatile int sink;

PROBE void probe_check(int value) { if (value < 0) throw value; sink = value; }
PROBE void probe_visit(const std::array<int, 10>& values) { std::for_each(values.begin(), values.end(), probe_check); sink = 1; }
PROBE void probe_after() { sink = 2; }

int main() {
  std::array<int, 10> values = {};
  for (int i = 0; i < 20000; i++) {
    values.back() = i % 10 == 0 ? -1 : 1;
    try { probe_visit(values); } catch (int) { probe_after(); }
  }
}
