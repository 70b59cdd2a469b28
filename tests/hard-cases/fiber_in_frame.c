// A fiber whose stack is an array in main's frame, and which a second thread then resumes.
// expect: probe_fiber=1 probe_step=200 probe_resume=200 probe_between=200
// status: 0
#include <pthread.h>
#include <ucontext.h>

#define PROBE __attribute__((noinline))
static ucontext_t scheduler, fiber;
static volatile int sink;

PROBE void probe_step(void) { sink = swapcontext(&fiber, &scheduler); }
PROBE void probe_fiber(void) { while (sink != -1) probe_step(); }
PROBE void probe_resume(void) { sink = swapcontext(&scheduler, &fiber); }
PROBE void probe_between(void) { sink = 1; }
PROBE void *drive(void *unused) {
  for (int i = 0; i < 100; i++) { probe_resume(); probe_between(); }
  return unused;
}

int main(void) {
  char stack[64 * 1024];
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&fiber, probe_fiber, 0);
  drive(NULL);
  pthread_t thread;
  return pthread_create(&thread, NULL, drive, NULL) != 0 || pthread_join(thread, NULL) != 0;
}
