// What the sinks that pass on each call have in common: handlers, basic mode and FDR mode.
// A frame's node is its function's id, or zero for a call that is left out.
#pragma once

#include "runtime/base/clock.h"
#include "runtime/core/call_stack.h"
#include "runtime/xray/log_file.h"
#include "runtime/xray/mode.h"

namespace xraykit::runtime {

class StreamSink : public Sink {
 public:
  bool catch_up(Thread& thread) override;
  void forked() override;
  void process_ending(formats::recording::Ending ending) override;

 protected:
  ~StreamSink() = default;

  uint32_t id_of(Thread& thread, const Call& call) {
    if (call.hook <= Hook::kSledEntryWithArgument) {
      if (const uint32_t id = id_in_sled(call.key); id < kLoggableIds) return id;
    }
    const KnownPath* known = thread.paths.find(mix(call.key));
    return known != nullptr ? known->node : look_up_id(thread, call.key);
  }

  virtual void ids_added() {}

 private:
  uint32_t look_up_id(Thread& thread, uint64_t key);
};

// Adds the log: made at the first call, and finished by the mode.
class LogSink : public StreamSink, public Mode {
 public:
  void begin(const ModeOptions& options) override;
  void forget_log() override;
  bool attach(Thread& thread) override;
  bool catch_up(Thread& thread) override;
  void expect_sandbox() override;
  void leave_out(Thread*, uint64_t) override { lose_call(); }
  void name_thread(Thread& thread, std::string_view name) override;

 protected:
  ~LogSink() = default;

  void lose_call();
  // Writes the header, once the file exists.
  virtual bool start_log() { return false; }
  void ids_added() override { log_.describe_new_functions(); }
  bool is_short(const Frame& frame, uint64_t now) const { return now - frame.start() < threshold_; }
  static formats::xray::CallKind kind_of(Hook hook);
  // A signal handler that interrupted a hook writes to space of its own, out of order with its thread's
  // records. Under an id that no real thread has, both streams are in order.
  static uint32_t logged_tid(const Thread& thread) { return thread.tid | thread.interruptions << 24; }

  GrowingFile file_;
  LogFile log_;
  ModeOptions options_;
  bool is_open_ = false;

 private:
  uint64_t threshold_ = 0;
  bool tried_to_open_ = false, lost_calls_ = false;
};

inline formats::xray::CallKind LogSink::kind_of(Hook hook) {
  using formats::xray::CallKind;
  if (is_entry(hook))
    return hook == Hook::kSledEntryWithArgument ? CallKind::kEnterWithArgument : CallKind::kEnter;
  return hook == Hook::kSledTailExit ? CallKind::kTailExit : CallKind::kExit;
}

}  // namespace xraykit::runtime
