// Key destructors re-arm themselves, so they run after the tracer's own, on 300 threads that reuse stacks.
// expect: probe_thread=300 probe_destructor=1200
// status: 0
#include <pthread.h>

#define PROBE __attribute__((noinline))
static pthread_key_t key;

PROBE void probe_destructor(void *left) {
  if ((long)left > 1) pthread_setspecific(key, (char *)left - 1);
}
PROBE void *probe_thread(void *unused) { return pthread_setspecific(key, (void *)4) ? &key : unused; }

int main(void) {
  if (pthread_key_create(&key, probe_destructor) != 0) return 2;
  for (int i = 0; i < 300; i++) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, probe_thread, NULL) != 0 || pthread_join(thread, NULL) != 0) return 2;
  }
  return 0;
}
