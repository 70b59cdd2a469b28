#include "runtime/xray/stream_sink.h"

#include "runtime/core/options.h"
#include "runtime/core/process.h"
#include "runtime/xray/modes.h"

namespace xraykit::runtime {

uint32_t StreamSink::look_up_id(Thread& thread, uint64_t key) {
  const uint32_t id = id_of_key(key);
  ids_added();
  thread.paths.put(mix(key), {id});
  return id;
}

bool StreamSink::catch_up(Thread& thread) {
  if (g_modules.replacements != 0) thread.paths.clear();
  return false;
}

void StreamSink::forked() { modes_forked(); }

void StreamSink::process_ending(formats::recording::Ending ending) { modes_process_ending(ending); }

void LogSink::begin(const ModeOptions& options) {
  options_ = options;
  threshold_ = options.threshold_us != 0 ? g_clock.ticks_in(options.threshold_us * 1000) : 0;
  forget_log();
  set_sink(this);
}

void LogSink::forget_log() {
  is_open_ = tried_to_open_ = lost_calls_ = false;
  log_.forget();
}

bool LogSink::attach(Thread&) {
  if (tried_to_open_) return is_open_;
  tried_to_open_ = true;
  if (!log_.create(file_, g_options.max_log_size, options_.in_memory)) {
    tell_watcher_of_loss();
    return false;
  }
  if (threshold_ != 0) {
    Text<96> reason;
    log_.note_incomplete(reason << "calls under " << options_.threshold_us
                                << " us are left out (func_duration_threshold_us)");
  }
  is_open_ = start_log();
  if (!is_open_) lose_call();
  return is_open_;
}

bool LogSink::catch_up(Thread& thread) {
  log_.describe_new_functions();
  return StreamSink::catch_up(thread);
}

// It could not say so afterwards.
void LogSink::expect_sandbox() {
  if (is_open_)
    log_.note_incomplete("the program entered a seccomp sandbox, which may keep the log from growing");
}

void LogSink::lose_call() {
  if (tried_to_open_ && !__atomic_exchange_n(&lost_calls_, true, __ATOMIC_RELAXED)) log_.note_no_room(file_);
}

void LogSink::name_thread(Thread& thread, std::string_view name) { log_.name_thread(thread.tid, name); }

}  // namespace xraykit::runtime
