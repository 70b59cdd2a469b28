// Replaces itself three times, once after an exec that fails, and leaves through exit() from a depth.
// expect: probe_image=4 probe_after_failure=4 probe_leave=1
// status: 7
#include <stdlib.h>
#include <unistd.h>

#define PROBE __attribute__((noinline))
static volatile int sink;

PROBE void probe_image(void) { sink += 1; }
PROBE void probe_after_failure(void) { sink += 2; }
PROBE void probe_leave(void) { if (sink > 0) exit(7); }

int main(int argc, char **argv) {
  probe_image();
  execl("/no/such/program", "x", (char *)NULL);
  probe_after_failure();
  char *next[] = {argv[0], "1", "2", "3", NULL};
  if (argc == 4) probe_leave();
  next[argc + 1] = NULL;
  execv(argv[0], next);
  return 1;
}
