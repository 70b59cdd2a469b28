// Children inherit functions that already have stubs, the standard library's among them, and run them first.
// expect: probe_step=500000 probe_fill=50
// status: 0
#include <sys/wait.h>
#include <unistd.h>

#include <vector>

#define PROBE extern "C" __attribute__((noinline))

PROBE void probe_step(std::vector<int>& values) { values[values.size() / 2] += 1; }

PROBE int probe_fill(std::vector<int>& values, bool forks) {
  for (int i = 0; i < 10000; i++) probe_step(values);
  const int child = forks ? fork() : -1;
  return values.size() == 8 ? child : -1;
}

int main() {
  std::vector<int> values(8);
  int failures = 0;
  for (int round = 0; round < 25; round++) {
    if (probe_fill(values, true) == 0) _exit(probe_fill(values, false) + 1);
    int status = 0;
    failures += wait(&status) < 0 || status != 0;
  }
  return failures;
}
