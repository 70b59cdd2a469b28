// Two threads fork at once, and each child forks again, while a third thread makes new call paths.
// expect: probe_forker=2 probe_child=40 probe_grandchild=40
// status: 0
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROBE __attribute__((noinline))
static volatile int sink, failed;

PROBE void descend(int depth) { if (depth > 0) descend(depth - 1); sink += 1; }
PROBE void *busy(void *unused) { descend(5000); return unused; }
PROBE void probe_grandchild(void) { sink += 2; }

PROBE void in_child(void (*body)(void)) {
  const pid_t pid = fork();
  int status = 1;
  if (pid == 0) { body(); _exit(failed); }
  if (waitpid(pid, &status, 0) != pid || status != 0) failed = 1;
}

PROBE void probe_child(void) { in_child(probe_grandchild); sink += 3; }
PROBE void *probe_forker(void *unused) {
  for (int i = 0; i < 20; i++) in_child(probe_child);
  return unused;
}

int main(void) {
  pthread_t threads[3];
  for (int i = 0; i < 3; i++)
    if (pthread_create(&threads[i], NULL, i == 2 ? busy : probe_forker, NULL) != 0) return 2;
  for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
  return failed;
}
