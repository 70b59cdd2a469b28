// Returns from main while threads are blocked in probes and another never stops calling.
// expect: probe_blocked=4 probe_counted=4000
// status: 0
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#define PROBE __attribute__((noinline))
static sem_t ready;
static _Thread_local volatile int sink;

PROBE void probe_counted(void) { sink += 1; }
PROBE void spin(int depth) { if (depth > 0) spin(depth - 1); sink += 2; }
PROBE void *spinner(void *unused) { for (int i = 0; sink != -1; i++) spin(i % 3000); return unused; }
PROBE void *probe_blocked(void *unused) {
  for (int i = 0; i < 1000; i++) probe_counted();
  sem_post(&ready);
  while (sink != -1) pause();
  return unused;
}

int main(void) {
  pthread_t thread;
  sem_init(&ready, 0, 0);
  for (int i = 0; i < 5; i++)
    if (pthread_create(&thread, NULL, i == 0 ? spinner : probe_blocked, NULL) != 0) return 2;
  for (int i = 0; i < 4; i++) sem_wait(&ready);
  return 0;
}
