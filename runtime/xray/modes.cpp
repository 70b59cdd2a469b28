#include "runtime/xray/modes.h"

#include "runtime/base/option_words.h"
#include "runtime/core/patcher.h"
#include "runtime/core/process.h"
#include "runtime/recorder/store.h"
#include "runtime/xray/function_ids.h"
#include "runtime/xray/handlers.h"
#include "runtime/xray/interface.h"
#include "runtime/xray/mode.h"

namespace xraykit::runtime {
namespace {

using formats::recording::Ending;

struct Builtin {
  std::string_view name;
  Mode& (*mode)();
  InitStatus status;
  bool started_by_environment, interrupted_by_exec;
  ModeOptions options;
};

struct Registered {
  std::string_view name;
  LogImpl impl;
  Registered* next;
};

constinit Builtin g_builtins[] = {
    {"xray-basic", basic_mode}, {"xray-fdr", fdr_mode}, {"xray-profiling", profiling_mode}};
Registered* g_registered;
bool g_taken_over;

// At most one of the last two is set.
const char* g_selected_name;
Builtin* g_selected_builtin;
LogImpl g_selected_impl;
BufferIterator g_iterator;

Builtin* find_builtin(std::string_view name) {
  for (Builtin& builtin : g_builtins)
    if (formats::equals_ignoring_case(name, builtin.name)) return &builtin;
  return nullptr;
}

const Registered* find_registered(std::string_view name) {
  const Registered* mode = g_registered;
  while (mode != nullptr && !same(mode->name, name)) mode = mode->next;
  return mode;
}

bool is_complete(const LogImpl& impl) {
  return impl.init != nullptr && impl.finalize != nullptr && impl.handler != nullptr && impl.flush != nullptr;
}

// Not Locked while it waits, since the threads that it waits for may need the lock.
InitStatus finalize(Builtin& builtin) {
  {
    const Locked locked;
    if (builtin.status != InitStatus::kInitialized) return builtin.status;
    builtin.status = InitStatus::kFinalizing;
    activate_handlers();
  }
  await_other_threads();
  const Locked locked;
  builtin.mode().finalize();
  return builtin.status = InitStatus::kFinalized;
}

FlushStatus flush(Builtin& builtin, std::string_view ending) {
  const Locked locked;
  if (builtin.status != InitStatus::kFinalized) return FlushStatus::kNotFlushing;
  builtin.mode().flush(ending);
  builtin.status = InitStatus::kUninitialized;
  return FlushStatus::kFlushed;
}

void close_all(std::string_view ending) {
  for (Builtin& builtin : g_builtins) {
    finalize(builtin);
    flush(builtin, ending);
  }
}

InitStatus initialize(Builtin& builtin, const ModeOptions& options) {
  // A program written for LLVM's runtime, where the environment starts only basic mode, starts the others
  // itself.
  const bool restarts = builtin.started_by_environment && &builtin.mode() != &basic_mode();
  if (builtin.status == InitStatus::kInitialized && !restarts) return builtin.status;
  close_all("");
  const Locked locked;
  builtin.started_by_environment = false;
  builtin.options = options;
  builtin.mode().begin(options);
  return builtin.status = InitStatus::kInitialized;
}

void select(Builtin* builtin, const LogImpl& impl, const char* name) {
  g_selected_builtin = builtin;
  g_selected_impl = impl;
  g_selected_name = name;
  if (builtin != nullptr && builtin->status == InitStatus::kInitialized) return;
  interface::set_handler(impl.handler);
  if (impl.handler == nullptr) interface::remove_handler_arg1();
}

}  // namespace

bool start_xray_from_environment(const char* (*default_options)()) {
  XRayOptions& options = g_xray_options;
  if (const char* defaults = default_options != nullptr ? default_options() : nullptr) options.read(defaults);
  options.read(environment("XRAY_OPTIONS"));
  Builtin* builtin = find_builtin(options.mode);
  if (builtin == nullptr && !options.mode.empty())
    complain("XRAY_OPTIONS: xray_mode takes xray-basic, xray-fdr or xray-profiling, not '",
             options.mode.view(), "'");
  if (builtin != nullptr) {
    take_over();
    select(builtin, {}, builtin->name.data());
    initialize(*builtin, builtin->mode().read_options(""));
    builtin->started_by_environment = true;
  }
  if (options.patch_premain.value_or(builtin != nullptr)) {
    g_patcher.with_events = true;
    patch_all(Patch::kOn);
  }
  return builtin != nullptr;
}

void take_over() {
  adopt_process();
  const Locked locked;
  if (g_taken_over) return;
  g_taken_over = true;
  if (g_process.sink != nullptr) {
    if (g_store.is_open()) g_store.set_flag(Header::kTakenOver);
    g_process.sink->process_ending(Ending::kExit);
    if (!g_xray_options.patch_premain.value_or(false)) patch_all(Patch::kOff);
  }
  g_patcher.with_events = true;
  start_function_ids();
  activate_handlers();
}

void activate_handlers() {
  if (g_process.sink != &handler_sink()) set_sink(&handler_sink());
}

void modes_forked() {
  for (Builtin& builtin : g_builtins) {
    builtin.mode().forget_log();
    if (builtin.status != InitStatus::kInitialized) builtin.status = InitStatus::kUninitialized;
  }
}

void modes_process_ending(Ending ending) {
  for (Builtin& builtin : g_builtins) {
    if (ending == Ending::kNone && builtin.interrupted_by_exec) initialize(builtin, builtin.options);
    builtin.interrupted_by_exec = ending == Ending::kExec && builtin.status == InitStatus::kInitialized;
  }
  if (ending != Ending::kNone) close_all(ending == Ending::kExec ? "exec" : "exit");
}

namespace interface {

void set_log_impl(LogImpl impl) {
  take_over();
  if (is_complete(impl))
    select(nullptr, impl, g_selected_name);
  else
    select(nullptr, {}, nullptr);
}

void remove_log_impl() {
  take_over();
  select(nullptr, {}, g_selected_name);
}

RegisterStatus log_register_mode(const char* name, LogImpl impl) {
  if (!is_complete(impl)) return RegisterStatus::kIncomplete;
  const Locked locked;
  if (find_builtin(name) != nullptr || find_registered(name) != nullptr)
    return RegisterStatus::kDuplicateMode;
  auto* mode = allocate<Registered>();
  if (mode == nullptr) return RegisterStatus::kIncomplete;
  *mode = {keep(name), impl, g_registered};
  g_registered = mode;
  return RegisterStatus::kOk;
}

RegisterStatus log_select_mode(const char* name) {
  const Locked locked;
  Builtin* builtin = find_builtin(name);
  const Registered* registered = find_registered(name);
  if (builtin == nullptr && registered == nullptr) return RegisterStatus::kModeNotFound;
  take_over();
  if (builtin != nullptr)
    select(builtin, {}, builtin->name.data());
  else
    select(nullptr, registered->impl, registered->name.data());
  return RegisterStatus::kOk;
}

const char* log_get_current_mode() { return g_selected_name; }

InitStatus log_init(size_t size, size_t count, void* options, size_t length) {
  if (g_selected_impl.init != nullptr) return g_selected_impl.init(size, count, options, length);
  if (g_selected_builtin == nullptr) return InitStatus::kUninitialized;
  adopt_process();
  // With sizes, this is the deprecated form, whose options are no text.
  std::string_view text;
  if (const auto* bytes = static_cast<const char*>(options); bytes != nullptr && size == 0 && count == 0)
    text = length == 0 ? bytes : first({bytes, length}, index_of({bytes, length}, '\0'));
  ModeOptions parsed = g_selected_builtin->mode().read_options(text);
  if (size != 0) parsed.buffer_size = size;
  if (count != 0) parsed.buffer_count = count;
  return initialize(*g_selected_builtin, parsed);
}

InitStatus log_init_mode_bin(const char* name, const char* options, size_t length) {
  if (name == nullptr || options == nullptr || g_selected_name == nullptr || !same(name, g_selected_name))
    return InitStatus::kUninitialized;
  return log_init(0, 0, const_cast<char*>(options), length);
}

InitStatus log_init_mode(const char* name, const char* options) {
  return log_init_mode_bin(name, options, 0);
}

InitStatus log_finalize() {
  if (g_selected_impl.finalize != nullptr) return g_selected_impl.finalize();
  adopt_process();
  return g_selected_builtin != nullptr ? finalize(*g_selected_builtin) : InitStatus::kUninitialized;
}

FlushStatus log_flushLog() {
  if (g_selected_impl.flush != nullptr) return g_selected_impl.flush();
  if (g_selected_builtin == nullptr) return FlushStatus::kNotFlushing;
  adopt_process();
  const FlushStatus status = flush(*g_selected_builtin, "");
  // LLVM's basic mode writes as it goes, and calls that flushed.
  return &g_selected_builtin->mode() == &basic_mode() ? FlushStatus::kFlushed : status;
}

void log_set_buffer_iterator(BufferIterator iterator) { g_iterator = iterator; }
void log_remove_buffer_iterator() { g_iterator = nullptr; }

FlushStatus log_process_buffers(BufferProcessor processor) {
  Builtin* builtin = g_selected_builtin;
  const auto next = [builtin](Buffer previous) {
    if (builtin != nullptr && builtin->status == InitStatus::kFinalized)
      return builtin->mode().next_buffer(previous);
    return g_iterator != nullptr ? g_iterator(previous) : Buffer{};
  };
  for (Buffer buffer = next({}); buffer.data != nullptr; buffer = next(buffer))
    processor(g_selected_name, buffer);
  return FlushStatus::kFlushed;
}

}  // namespace interface
}  // namespace xraykit::runtime
