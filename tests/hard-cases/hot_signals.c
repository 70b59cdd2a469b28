// Two timers interrupt a hot recursion, and each other's handlers, which run the same functions deeper still.
// expect: probe_leaf=3010000 probe_handler=2000
// status: 0
#include <signal.h>
#include <time.h>

#define PROBE __attribute__((noinline))
static const struct itimerspec once = {.it_value = {.tv_nsec = 20 * 1000}};
static timer_t timers[2];
static volatile sig_atomic_t ticks[2];
static volatile int sink;

PROBE void probe_leaf(void) { sink = 1; }
PROBE void descend(int depth) { if (depth > 0) descend(depth - 1); else probe_leaf(); sink = 2; }

PROBE void probe_handler(int signo) {
  const int which = signo == SIGUSR1;
  for (int i = 0; i < 5; i++) descend(ticks[which] % 300);
  if (++ticks[which] < 1000) timer_settime(timers[which], 0, &once, NULL);
}

int main(void) {
  const struct sigaction action = {.sa_handler = probe_handler};
  for (int which = 0; which < 2; which++) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = which ? SIGUSR1 : SIGALRM};
    if (sigaction(event.sigev_signo, &action, NULL) || timer_create(CLOCK_MONOTONIC, &event, &timers[which])) return 2;
    timer_settime(timers[which], 0, &once, NULL);
  }
  for (int i = 0; i < 3000000; i++) descend(i % 4);
  while (ticks[0] < 1000 || ticks[1] < 1000) sink = 3;
  return 0;
}
