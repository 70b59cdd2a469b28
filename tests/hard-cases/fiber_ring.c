// Fibers pass control straight to each other, on small adjacent stacks, and are unmapped while suspended.
// expect: probe_fiber=80 probe_step=4000 probe_leaf=4000 probe_after=10
// paths: main;probe_after=10
// status: 0
#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

#define PROBE __attribute__((noinline))
enum { FIBERS = 8, STEPS = 50, STACK = 16 * 1024 };
static ucontext_t home, fibers[FIBERS];
static volatile int sink;

PROBE void probe_leaf(void) { sink += 1; }
PROBE void probe_after(void) { sink += 2; }
PROBE void probe_step(int id, int step) {
  probe_leaf();
  swapcontext(&fibers[id], id == FIBERS - 1 && step == STEPS - 1 ? &home : &fibers[(id + 1) % FIBERS]);
  sink += 3;
}
PROBE void probe_fiber(int id) { for (int step = 0; sink != -1; step++) probe_step(id, step); }

int main(void) {
  for (volatile int round = 0; round < 10; round++) {
    char *stacks = mmap(NULL, FIBERS * STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (volatile int id = 0; id < FIBERS; id++) {
      getcontext(&fibers[id]);
      fibers[id].uc_stack = (stack_t){.ss_sp = stacks + (round % 2 ? id : FIBERS - 1 - id) * STACK, .ss_size = STACK};
      makecontext(&fibers[id], (void (*)(void))probe_fiber, 1, id);
    }
    swapcontext(&home, &fibers[0]);
    munmap(stacks, FIBERS * STACK);
    probe_after();
  }
  return 0;
}
