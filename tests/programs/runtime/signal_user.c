// Prints all that a program can learn of its signal handling, in the way that its argument names.
#define _GNU_SOURCE
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// NOLINTBEGIN: it does on purpose what a handler should not.
static int* volatile g_null;
static sigjmp_buf g_back;
static char* g_page;

static void jump_back(int signal) { siglongjmp(g_back, signal); }
static void call_abort(int signal) { (void)signal, abort(); }
static void nothing(int signal) { (void)signal; }

static void open_page(int signal, siginfo_t* info, void* context) {
  (void)signal, (void)context;
  mprotect(info->si_addr, 4096, PROT_READ | PROT_WRITE);
}

static void print_state(int signal) {
  stack_t stack;
  sigset_t mask;
  void* frames[32];
  sigaltstack(NULL, &stack);
  sigprocmask(SIG_BLOCK, NULL, &mask);
  printf("handler %d: flags %d, blocked %d %d, depth %d\n", signal, stack.ss_flags,
         sigismember(&mask, signal), sigismember(&mask, SIGUSR1), backtrace(frames, 32));
}

static void* print_all(void* unused) {
  for (int signal = -1; signal < 67; ++signal) {
    struct sigaction action = {0};
    errno = 0;
    const int result = sigaction(signal, NULL, &action);
    const char* handler = action.sa_handler == SIG_DFL       ? "default"
                          : action.sa_handler == SIG_IGN     ? "ignored"
                          : action.sa_handler == print_state ? "ours"
                                                             : "other";
    printf("%d: %d %d %s %x %lx %d\n", signal, result, errno, handler, (unsigned)action.sa_flags,
           action.sa_mask.__val[0], action.sa_restorer != NULL);
  }
  stack_t stack;
  sigaltstack(NULL, &stack);
  printf("stack: %d %zu %d\n", stack.ss_sp != NULL, stack.ss_size, stack.ss_flags);
  return unused;
}

static void read_back(void) {
  pthread_t thread;
  print_all(NULL);
  pthread_create(&thread, NULL, print_all, NULL);
  pthread_join(thread, NULL);
  printf("%d %d\n", signal(SIGSEGV, print_state) == SIG_DFL, signal(SIGPIPE, SIG_IGN) == SIG_DFL);
  struct sigaction once = {.sa_handler = print_state, .sa_flags = SA_RESETHAND | SA_NODEFER | SA_ONSTACK};
  sigaddset(&once.sa_mask, SIGUSR1);
  sigaddset(&once.sa_mask, SIGKILL);
  sigaction(SIGBUS, &once, NULL);
  print_all(NULL);
  raise(SIGSEGV), raise(SIGBUS), raise(SIGPIPE);
  print_all(NULL);
  if (vfork() == 0) signal(SIGSEGV, SIG_DFL), _exit(0);
  wait(NULL);
  print_all(NULL);
}

// As a garbage collector does.
static void recover(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = open_page, .sa_flags = SA_SIGINFO}, NULL);
  g_page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  errno = 42;
  for (int round = 0; round < 5000; ++round) *(volatile char*)g_page = 1, mprotect(g_page, 4096, PROT_NONE);
  printf("%d\n", errno);
  signal(SIGSEGV, jump_back);
  if (sigsetjmp(g_back, 1) == 0) *g_null = 1;
  exit(7);
}

static void abort_on_small_stack(void) {
  char* memory = mmap(NULL, 3 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory, 4096, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = memory + 4096, .ss_size = 2 * 4096}, NULL);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = call_abort, .sa_flags = SA_ONSTACK}, NULL);
  *g_null = 1;
}

static void suspend(void) {
  sigset_t all, none;
  sigfillset(&all), sigemptyset(&none);
  sigprocmask(SIG_BLOCK, &all, NULL);
  raise(SIGALRM);
  sigsuspend(&none);
}

static void many_handlers(void) {
  for (unsigned long mask = 0; mask < 200; ++mask) {
    struct sigaction action = {.sa_handler = nothing, .sa_mask = {{mask}}}, old;
    sigaction(SIGFPE, &action, &old);
    printf("%d %lx\n", old.sa_handler == nothing, old.sa_mask.__val[0]);
  }
  signal(SIGFPE, SIG_DFL);
  raise(SIGFPE);
}

int main(int count, char** words) {
  (void)count;
  setvbuf(stdout, NULL, _IONBF, 0);
  if (strcmp(words[1], "read_back") == 0) read_back();
  if (strcmp(words[1], "recover") == 0) recover();
  if (strcmp(words[1], "small_stack") == 0) abort_on_small_stack();
  if (strcmp(words[1], "suspend") == 0) suspend();
  if (strcmp(words[1], "many_handlers") == 0) many_handlers();
  if (strcmp(words[1], "abort_returns") == 0) signal(SIGABRT, print_state), abort();
  if (strcmp(words[1], "crash") == 0) g_null[5] = 1;
  return 0;
}
// NOLINTEND
