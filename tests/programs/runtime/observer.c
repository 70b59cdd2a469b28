// Prints everything about itself that tracing must leave as it is in a plain build.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PROBE __attribute__((noinline))

void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
static int allocations, child_signals;

void* malloc(size_t size) {
  allocations++;
  return __libc_malloc(size);
}
void* calloc(size_t count, size_t size) {
  allocations++;
  return __libc_calloc(count, size);
}

static void list(const char* folder, int names) {
  DIR* entries = opendir(folder);
  printf("%s:", folder);
  for (const struct dirent* entry; (entry = readdir(entries)) != NULL;)
    printf(" %s", names ? entry->d_name : "*");
  printf("\n");
  closedir(entries);
}

PROBE void print_backtrace(int depth) {
  if (depth > 0) return print_backtrace(depth - 1);
  void* frames[32];
  const int count = backtrace(frames, 32);
  for (int i = 0; i < count; i++) {
    Dl_info info;
    printf("%s ", dladdr(frames[i], &info) && info.dli_sname ? info.dli_sname : "?");
  }
  printf("\n");
}

PROBE void* in_thread(void* unused) { return unused; }

static void count_child(int signo) {
  child_signals += signo == SIGCHLD;
  write(STDOUT_FILENO, "SIGCHLD\n", 8);
}

int main(void) {
  printf("errno %d, allocations %d, dlerror %d, fenv %d\n", errno, allocations, dlerror() != NULL,
         fetestexcept(FE_ALL_EXCEPT));
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  for (int signo = 1; signo < 32; signo++) {
    struct sigaction action = {0};
    sigaction(signo, NULL, &action);
    printf("%d%d", action.sa_handler == SIG_DFL, sigismember(&blocked, signo));
  }
  stack_t signal_stack;
  sigaltstack(NULL, &signal_stack);
  printf(" %d\n", signal_stack.ss_flags);
  list("/proc/self/task", 0);
  list("/proc/self/fd", 1);
  pthread_t thread;
  pthread_create(&thread, NULL, in_thread, NULL);
  pthread_join(thread, NULL);
  print_backtrace(2);
  for (char** variable = environ; *variable != NULL; variable++) puts(*variable);
  printf("allocations %d\n", allocations);
  signal(SIGCHLD, count_child);
  return 3;
}
