// Forks by system call and by _Fork, which run no atfork handlers, while the parent keeps calling.
// expect: probe_before=100 probe_both=150000 probe_child=2
// status: 0
#define _GNU_SOURCE
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROBE __attribute__((noinline))
static volatile int sink;

PROBE void probe_before(void) { sink += 1; }
PROBE void probe_both(void) { sink += 2; }
PROBE void probe_child(void) { sink += 3; }

int main(void) {
  for (int i = 0; i < 100; i++) probe_before();
  pid_t pid = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
  if (pid != 0) pid = _Fork();
  for (int i = 0; i < 50000; i++) probe_both();
  if (pid == 0) {
    probe_child();
    _exit(0);
  }
  int first, second;
  return wait(&first) < 0 || wait(&second) < 0 || first != 0 || second != 0;
}
