// Drives XRay's C interface and prints what it sees, to be compared between LLVM's runtime and ours.
// Only the functions marked TRACED have sleds.
#include <xray/xray_interface.h>
#include <xray/xray_log_interface.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <string_view>
#include <thread>

#define TRACED [[clang::xray_always_instrument]] __attribute__((noinline))
#define SHOW(expression) std::printf("%s = %ld\n", #expression, static_cast<long>(expression))

static volatile int sink;

TRACED void leaf() { sink = 1; }
TRACED void parent() {
  leaf();
  sink = 2;
}
[[clang::xray_log_args(1)]] TRACED void with_argument(long value) { sink = static_cast<int>(value); }
TRACED void with_events() {
#if __clang_major__ >= 19
  leaf();
  __xray_customevent("custom", 6);
  __xray_typedevent(7, "typed", 5);
#endif
  sink = 3;
}

static void print_call(int32_t id, XRayEntryType type) { std::printf("call %d %d\n", id, type); }

static void handlers() {
  SHOW(__xray_max_function_id());
  SHOW(__xray_function_address(1) == reinterpret_cast<uintptr_t>(leaf));
  SHOW(__xray_function_address(99));
  SHOW(__xray_set_handler(print_call));
  parent();
  SHOW(__xray_patch());
  parent();
  with_argument(1);
  SHOW(__xray_set_handler_arg1([](int32_t id, XRayEntryType type, uint64_t value) {
    std::printf("argument %d %d %lu\n", id, type, value);
  }));
  with_argument(42);
  SHOW(__xray_remove_handler_arg1());
  SHOW(__xray_unpatch_function(1));
  parent();
  SHOW(__xray_unpatch());
  SHOW(__xray_patch_function(1));
  SHOW(__xray_patch_function(99));
  parent();
  SHOW(__xray_remove_handler());
  parent();
#if __clang_major__ >= 19
  SHOW(__xray_set_customevent_handler([](void* data, size_t size) {
    std::printf("%.*s\n", static_cast<int>(size), static_cast<char*>(data));
  }));
  SHOW(__xray_set_typedevent_handler([](size_t type, const void* data, size_t size) {
    std::printf("%zu %.*s\n", type, static_cast<int>(size), static_cast<const char*>(data));
  }));
  for (const char* type : {"first", "second", "first"}) SHOW(__xray_register_event_type(type));
  __xray_patch();
  with_events();
  SHOW(__xray_remove_customevent_handler());
  SHOW(__xray_remove_typedevent_handler());
  with_events();
#endif
#if __clang_major__ >= 20
  SHOW(__xray_num_objects());
  SHOW(__xray_max_function_id_in_object(0));
  SHOW(__xray_unpack_object_id(__xray_pack_id(5, 3)));
  SHOW(__xray_unpack_function_id(__xray_pack_id(5, 3)));
  SHOW(__xray_unpatch_object(0));
  SHOW(__xray_patch_function_in_object(2, 0));
  __xray_set_handler(print_call);
  parent();
  SHOW(__xray_patch_object(0));
  parent();
#endif
}

static void own_mode() {
  const XRayLogImpl impl = {[](size_t, size_t, void* options, size_t) {
                              std::puts(static_cast<char*>(options));
                              __xray_log_set_buffer_iterator([](XRayBuffer last) {
                                return last.Data ? XRayBuffer{nullptr, 0} : XRayBuffer{"data", 4};
                              });
                              return XRAY_LOG_INITIALIZED;
                            },
                            [] { return XRAY_LOG_FINALIZED; }, print_call, [] { return XRAY_LOG_FLUSHED; }};
  SHOW(__xray_log_get_current_mode() == nullptr);
  SHOW(__xray_log_finalize());
  SHOW(__xray_log_flushLog());
  SHOW(__xray_log_register_mode("mine", {}));
  SHOW(__xray_log_register_mode("mine", impl));
  SHOW(__xray_log_register_mode("mine", impl));
  SHOW(__xray_log_register_mode("xray-fdr", impl));
  SHOW(__xray_log_select_mode("other"));
  SHOW(__xray_log_select_mode("mine"));
  SHOW(__xray_log_init_mode("other", "no"));
  SHOW(__xray_log_init_mode("mine", "key=value"));
  __xray_patch();
  parent();
  SHOW(__xray_log_finalize());
  SHOW(__xray_log_process_buffers(
      [](const char* mode, XRayBuffer buffer) { std::printf("%s %zu\n", mode, buffer.Size); }));
  SHOW(__xray_log_flushLog());
  __xray_remove_log_impl();
  parent();
  SHOW(__xray_log_finalize());
}

static int buffers;
static std::FILE* copy;

static void builtin_mode(const char* mode, const char* options, int rounds) {
  SHOW(__xray_log_select_mode(mode));
  std::puts(__xray_log_get_current_mode());
  for (int round = 0; round < rounds; round++) {
    SHOW(__xray_log_init_mode(mode, options));
    SHOW(__xray_log_init_mode(mode, options));
    SHOW(__xray_patch());
    std::thread first(parent), second(parent);
    first.join();
    second.join();
    parent();
    SHOW(__xray_log_finalize());
    buffers = 0;
    copy = std::fopen("buffers.bin", "w");
    SHOW(__xray_log_process_buffers([](const char*, XRayBuffer buffer) {
      if (buffers++ == 0) SHOW(buffer.Size);
      std::fwrite(buffer.Data, 1, buffer.Size, copy);
    }));
    std::fclose(copy);
    SHOW(buffers);
    SHOW(__xray_log_flushLog());
    SHOW(__xray_unpatch());
  }
}

static void patch_while_running() {
  static std::atomic<bool> done;
  static std::atomic<long> calls;
  __xray_set_handler([](int32_t, XRayEntryType) { ++calls; });
  std::thread busy([] {
    while (!done) parent();
  });
  for (int i = 0; i < 1000 || calls == 0; i++) {
    __xray_patch();
    __xray_unpatch();
  }
  done = true;
  busy.join();
  std::puts("survived");
}

int main(int, char** argv) {
  const std::string_view what = argv[1];
  if (what == "handlers") handlers();
  if (what == "own-mode") own_mode();
  if (what == "patching") patch_while_running();
  if (what == "xray-basic") builtin_mode(argv[1], "func_duration_threshold_us=0", 1);
  if (what == "xray-fdr") builtin_mode(argv[1], "func_duration_threshold_us=0:buffer_size=4096", 2);
  if (what == "xray-profiling") builtin_mode(argv[1], "", 1);
  if (what == "events") {
    with_argument(4660);
    with_events();
  }
}
