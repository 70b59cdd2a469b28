// Uses each part of <xraykit/xraykit.h>, and has namespaces for the name filters.
#include <xraykit/xraykit.h>

#define PROBE __attribute__((noinline))
static volatile int sink;

PROBE void leaf() { sink = 1; }
PROBE void while_paused() { sink = 2; }
XRAYKIT_NEVER_TRACE PROBE void hidden() {
  leaf();
  sink = 3;
}
PROBE void start_phase() {
  xraykit_span_begin("phase");
  sink = 4;
}
PROBE void end_phase() {
  xraykit_span_end();
  sink = 5;
}

namespace app {
PROBE void callback() { sink = 6; }
}  // namespace app

namespace vendor {
template <typename Function>
PROBE void apply(Function function) {
  function();
  sink = 7;
}
}  // namespace vendor

namespace app {
PROBE void work() {
  for (int i = 0; i < 2000; i++) vendor::apply(callback);
  sink = 8;
}
}  // namespace app

int main() {
  for (int i = 0; i < 3; i++) {
    XRAYKIT_SPAN("load");
    hidden();
  }
  xraykit_mark("half \"way\"");
  xraykit_pause();
  while_paused();
  xraykit_resume();
  start_phase();
  leaf();
  end_phase();
  app::work();
  return sink != 8;
}
