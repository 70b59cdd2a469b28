// For LLVM's runtime: makes known calls on two threads in the mode that argv[1] names.
#include <xray/xray_interface.h>
#include <xray/xray_log_interface.h>

#include <cstring>
#include <thread>

int in_first(int);
int in_second(int);

[[clang::xray_always_instrument, clang::xray_log_args(1), gnu::noinline]] long leaf(long value) {
  asm volatile("");
  return value;
}

[[clang::xray_always_instrument]] void work() {
  for (long i = 0; i < 10; ++i) leaf(4660 + i);
  in_first(in_second(in_second(1)));
}

int main(int, char** argv) {
  const bool from_environment = std::strcmp(argv[1], "xray-basic") == 0;
  if (!from_environment) {
    __xray_log_select_mode(argv[1]);
    __xray_log_init_mode(argv[1], "func_duration_threshold_us=0");
    __xray_patch();
  }
  work();
  std::thread(work).join();
  if (from_environment) return 0;
  __xray_log_finalize();
  __xray_log_flushLog();
}
