// A handler on a signal stack in main's frame interrupts a hot loop, hooks and all, and jumps out of it.
// expect: probe_handler=500 probe_in_handler=500 probe_after=500
// paths: main;probe_after=500
// status: 0
#include <setjmp.h>
#include <signal.h>
#include <time.h>

#define PROBE __attribute__((noinline))
static const struct itimerspec once = {.it_value = {.tv_nsec = 40 * 1000}};
static sigjmp_buf back;
static volatile int sink, rounds;

PROBE void hot(void) { sink = 1; }
PROBE void hot_loop(void) { while (sink != -1) hot(); }
PROBE void probe_after(void) { sink = 2; }
PROBE void probe_in_handler(void) { sink = 3; }
PROBE void probe_handler(int signo) { probe_in_handler(); siglongjmp(back, signo); }

int main(void) {
  char room[64 * 1024];
  const stack_t stack = {.ss_sp = room, .ss_size = sizeof room};
  timer_t timer;
  if (sigaltstack(&stack, NULL) != 0 || timer_create(CLOCK_MONOTONIC, NULL, &timer) != 0) return 2;
  for (; rounds < 500; rounds++) {
    const struct sigaction action = {.sa_handler = probe_handler, .sa_flags = rounds % 2 ? SA_ONSTACK : 0};
    sigaction(SIGALRM, &action, NULL);
    if (sigsetjmp(back, 1) == 0) {
      timer_settime(timer, 0, &once, NULL);
      hot_loop();
    }
    probe_after();
  }
  return 0;
}
