// Handlers run on a signal stack that lies above the frames that they interrupt, and return.
// expect: probe_handler=100 probe_after=100
// paths: main;probe_outer;probe_raise;probe_handler=100 main;probe_outer;probe_after=100
// status: 0
#include <signal.h>
#include <stddef.h>

#define PROBE __attribute__((noinline))
static volatile int sink;

PROBE void probe_handler(int signo) { sink = signo; }
PROBE void probe_raise(void) { sink += raise(SIGUSR1); }
PROBE void probe_after(void) { sink = 1; }
PROBE void probe_outer(void) { probe_raise(); probe_after(); sink = 2; }

int main(void) {
  char room[64 * 1024];
  const stack_t stack = {.ss_sp = room, .ss_size = sizeof room};
  const struct sigaction action = {.sa_handler = probe_handler, .sa_flags = SA_ONSTACK};
  if (sigaltstack(&stack, NULL) != 0 || sigaction(SIGUSR1, &action, NULL) != 0) return 2;
  for (int i = 0; i < 100; i++) probe_outer();
  return 0;
}
