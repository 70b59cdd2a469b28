// Fails in the way that its argument names. Each way's lines are compared with gdb's.
#include <alloca.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

// NOLINTBEGIN: each of these is a fault on purpose.
#define WAY __attribute__((noinline)) static void

static int* volatile g_null;
static volatile int g_zero, g_sink;
static volatile size_t g_size = 200;

WAY null_write() { *g_null = 1; }
WAY null_read() { g_sink = *g_null; }
WAY wild_pointer() { *reinterpret_cast<volatile int*>(0xdeadbeefdeadbeef + g_zero) = 1; }
WAY read_only() { *const_cast<volatile char*>("constant" + g_zero) = 'x'; }
WAY divide() { g_sink = g_sink / g_zero; }
WAY trap() { __builtin_trap(); }
WAY aborts() { abort(); }
WAY asserts() { assert(g_zero == 42 && "the answer"); }

WAY in_memcpy() {
  static char source[256];
  source[0] = static_cast<char>(g_zero);
  memcpy(g_null, source, g_size);
  g_sink = 1;
}

WAY in_strlen() { g_sink = static_cast<int>(strlen(reinterpret_cast<const char*>(g_null))); }

WAY null_call() {
  reinterpret_cast<void (*)()>(g_null)();
  g_sink = 1;
}

static inline __attribute__((always_inline)) void innermost(int* place) { g_sink = 1, *place = 2; }
static inline __attribute__((always_inline)) void middle(int* place) { innermost(place + 4); }
WAY inlined() { middle(g_null); }

static int compare(const void*, const void*) { return *g_null; }

WAY in_callback() {
  int numbers[] = {2, 1};
  qsort(numbers, 2, sizeof(int), compare);
  g_sink = numbers[0];
}

WAY double_free() {
  void* volatile memory = malloc(24);
  free(memory);
  free(memory);
  g_sink = 1;
}

WAY bus_error() {
  const int file = memfd_create("empty", 0);
  g_sink = *static_cast<volatile char*>(mmap(nullptr, 4096, PROT_READ, MAP_SHARED, file, 0));
}

WAY throws() { throw std::invalid_argument("secret"); }
WAY library_throws() { g_sink = std::vector<int>(1).at(g_size); }

WAY in_thread() {
  std::thread([] {
    null_write();
    g_sink = 1;
  }).join();
}

WAY in_function_object() {
  const std::function<void()> call = []() __attribute__((noinline)) { *g_null = 3; };
  call();
  g_sink = 1;
}

struct Breaks {
  __attribute__((noinline)) ~Breaks() { *g_null = 4; }
};
WAY in_destructor() {
  {
    Breaks breaks;
  }
  g_sink = 1;
}

WAY after_alloca() {
  static_cast<volatile char*>(alloca(g_size))[0] = 1;
  null_write();
  g_sink = 1;
}

WAY over_aligned() {
  alignas(256) volatile char aligned[256];
  aligned[0] = static_cast<volatile char*>(alloca(g_size))[0] = 1;
  null_write();
  g_sink = aligned[0];
}

WAY in_handler() {
  signal(SIGUSR1, [](int) { *g_null = 5; });
  raise(SIGUSR1);
  g_sink = 1;
}

WAY broken_pipe() {
  int ends[2];
  signal(SIGPIPE, SIG_DFL);
  if (pipe(ends) == 0 && close(ends[0]) == 0) g_sink = static_cast<int>(write(ends[1], "x", 1));
}

WAY terminates_itself() {
  raise(SIGTERM);
  g_sink = 1;
}

WAY own_handler() {
  signal(SIGSEGV, [](int) { abort(); });
  *g_null = 6;
}

WAY when_hot(int round) {
  if (round == 100'000) *g_null = 7;
  g_sink = round;
}
WAY hot() {
  for (int round = 0;; ++round) when_hot(round);
}

// gdb cannot serve for the rest.
WAY kills_itself() {
  kill(getpid(), SIGKILL);
  g_sink = 1;
}

WAY recurse(int depth) {
  volatile char room[100];
  room[0] = 0;
  if (g_zero == 0) recurse(depth + 1);
  g_sink = room[0];
}
WAY overflow() {
  recurse(0);
  g_sink = 1;
}
WAY overflow_in_thread() { std::thread(overflow).join(); }

WAY smash() {
  memset(__builtin_frame_address(0), 0x41, g_size);
  *g_null = 8;
}
WAY smashes_stack() {
  smash();
  g_sink = 1;
}

WAY must_not_throw() noexcept { reinterpret_cast<void (*volatile)()>(throws)(); }
WAY through_noexcept() {
  must_not_throw();
  g_sink = 1;
}
WAY exits() { exit(3); }

static volatile bool g_is_open = true;
WAY parse() { g_sink = 1; }
WAY close_connection() { g_is_open = false; }
WAY send_reply() {
  if (!g_is_open) *g_null = 9;
}
WAY closes_early() {
  for (int round = 0; round < 400'000; ++round) {
    parse();
    if (round == 300'000) close_connection();
    send_reply();
  }
}
WAY closes_long_before() {
  close_connection();
  for (int round = 0; round < 300'000; ++round) parse();
  send_reply();
  g_sink = 1;
}

#define NAMED(way) {#way, way}
int main(int, char** words) {
  const struct {
    const char* name;
    void (*run)();
  } ways[] = {NAMED(null_write),
              NAMED(null_read),
              NAMED(wild_pointer),
              NAMED(read_only),
              NAMED(divide),
              NAMED(trap),
              NAMED(aborts),
              NAMED(asserts),
              NAMED(in_memcpy),
              NAMED(in_strlen),
              NAMED(null_call),
              NAMED(inlined),
              NAMED(in_callback),
              NAMED(double_free),
              NAMED(bus_error),
              NAMED(throws),
              NAMED(library_throws),
              NAMED(in_thread),
              NAMED(in_function_object),
              NAMED(in_destructor),
              NAMED(after_alloca),
              NAMED(over_aligned),
              NAMED(in_handler),
              NAMED(broken_pipe),
              NAMED(terminates_itself),
              NAMED(own_handler),
              NAMED(hot),
              NAMED(kills_itself),
              NAMED(overflow),
              NAMED(overflow_in_thread),
              NAMED(smashes_stack),
              NAMED(through_noexcept),
              NAMED(exits),
              NAMED(closes_early),
              NAMED(closes_long_before)};
  for (const auto& way : ways)
    if (strcmp(way.name, words[1]) == 0) way.run();
  return 0;
}
// NOLINTEND
