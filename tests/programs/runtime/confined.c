// Confines itself as its argument says, then calls leaf() a million times and deep() 3,001 times.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int total;

__attribute__((noinline)) void leaf(void) { total += 1; }

__attribute__((noinline)) void deep(int levels) {  // NOLINT(misc-no-recursion)
  if (levels > 0) deep(levels - 1);
  total += 1;
}

static void* work(void* unused) {
  for (int i = 0; i < 1000000; i++) leaf();
  deep(3000);
  return unused;
}

static void require(int holds) {
  if (!holds) _exit(9);
}

static void limit(int resource, rlim_t value) {
  require(setrlimit(resource, &(struct rlimit){value, value}) == 0);
}

#define ALLOW(name) \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

static void allow_little(unsigned otherwise, int by_syscall) {
  struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                               ALLOW(read), ALLOW(write), ALLOW(exit_group),
                               BPF_STMT(BPF_RET | BPF_K, otherwise)};
  const struct sock_fprog filter = {sizeof code / sizeof *code, code};
  require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  require((by_syscall ? syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter)
                      : prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) == 0);
}

// What neither this program nor the loader needs.
static void forbid_some(void) {
  const int calls[] = {SYS_truncate, SYS_fallocate, SYS_mremap, SYS_getrusage,
                       SYS_gettid,   SYS_getppid,   SYS_flock,  SYS_clock_gettime};
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
    require(seccomp_rule_add(filter, SCMP_ACT_KILL_PROCESS, calls[i], 0) == 0);
  require(seccomp_load(filter) == 0);
  seccomp_release(filter);
}

static void work_in_a_thread(void) {
  pthread_t thread;
  require(pthread_create(&thread, NULL, work, NULL) == 0 && pthread_join(thread, NULL) == 0);
  exit(0);
}

static void leave_the_work_to_a_child(void) {
  int status = 0;
  if (fork() != 0) exit(wait(&status) < 0 || status != 0);
}

int main(int argc, char** argv) {
  for (int i = 1; i < argc; i++) {
    const char* step = argv[i];
    if (strcmp(step, "address-space") == 0) {
      limit(RLIMIT_AS, 100 << 20);
      void* volatile block = malloc(60 << 20);
      require(block != NULL);
      free(block);
    }
    if (strcmp(step, "locked-memory") == 0) {
      limit(RLIMIT_MEMLOCK, 8 << 20);
      require(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
    }
    if (strcmp(step, "descriptors") == 0) {
      limit(RLIMIT_NOFILE, 8);
      int opened = 0;
      for (int fd = 3; fd < 8; fd++) close(fd);
      while (open("/dev/null", O_RDONLY) >= 0) opened++;
      require(opened == 5);
    }
    if (strcmp(step, "kill") == 0) allow_little(SECCOMP_RET_KILL_PROCESS, 0);
    if (strcmp(step, "trap") == 0) allow_little(SECCOMP_RET_TRAP, 1);
    if (strcmp(step, "errno") == 0) allow_little(SECCOMP_RET_ERRNO | ENOSYS, 1);
    if (strcmp(step, "libseccomp") == 0) forbid_some();
    if (strcmp(step, "strict") == 0) {
      require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0);
      work(NULL);
      syscall(SYS_exit, 0);
    }
    if (strcmp(step, "thread") == 0) work_in_a_thread();
    if (strcmp(step, "fork") == 0) leave_the_work_to_a_child();
    if (strcmp(step, "exec") == 0) require(execl(argv[0], argv[0], NULL) == 0);
  }
  work(NULL);
  return 0;
}
