// Dies at the end of a chain of calls of different kinds. Its argument is how often each is made first.
#include <xraykit/xraykit.h>

#include <cstdlib>

namespace {

volatile int g_total;
volatile bool g_is_last;

}  // namespace

// Each adds to the total after its call, which keeps that from being a tail call.
extern "C" {

[[gnu::noinline]] void innermost() {
  if (g_is_last) std::abort();
  g_total = g_total + 1;
}

[[gnu::always_inline]] inline void inlined() {
  innermost();
  g_total = g_total + 2;
}

[[gnu::noinline]] void through_inlined() {
  g_total = g_total + 3;
  inlined();
}

[[gnu::noinline]] void under_a_span() {
  XRAYKIT_SPAN("a span");
  through_inlined();
  g_total = g_total + 4;
}

[[gnu::noinline]] int compare(const void*, const void*) {
  under_a_span();
  return g_total;
}

[[gnu::noinline]] void through_libc() {
  int numbers[] = {1, 2};
  std::qsort(numbers, 2, sizeof *numbers, compare);
  g_total = g_total + numbers[0];
}

}  // extern "C"

int main(int, char** argv) {
  for (int round = std::atoi(argv[1]); round > 0; --round) through_libc();
  g_is_last = true;
  through_libc();
  return g_total;
}
