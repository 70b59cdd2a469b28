// The default sink: call trees, histograms and timelines in a recording (formats/recording.h).
#pragma once

#include "runtime/core/modules.h"
#include "runtime/core/sink.h"
#include "runtime/recorder/lane.h"

namespace xraykit::runtime {

class Recorder : public Sink {
 public:
  struct Settings {
    bool time_all;
    bool whole_timeline;
    uint64_t shortest_span_ns;
  };

  // Becomes the active sink.
  void start();

  bool attach(Thread& thread) override;
  Frame* allocate_frames(Thread& thread, size_t count) override;
  void frames_moved(Thread& thread) override;
  void enter(Thread& thread, const Call& call) override;
  void leave(Thread& thread, Hook hook) override;
  uint64_t key_of(Thread& thread, const Frame& frame) override;
  bool catch_up(Thread& thread) override;
  void tick(Thread& thread) override;
  void sample(Thread& thread) override;
  void may_block(Thread& thread, WaitKind kind) override;
  void mark(Thread& thread, std::string_view name) override;
  void thread_ended(Thread& thread) override;
  void interrupting(Thread& thread) override;
  bool wants_waits() const override { return g_modules.patch_new; }
  bool roots_test_cases() const override { return true; }
  void leave_out(Thread* thread, uint64_t key) override;
  void test_case_changed() override;
  void name_thread(Thread& thread, std::string_view name) override;
  void expect_sandbox() override;
  void child_goes_untraced() override;
  void forked() override;
  void process_ending(formats::recording::Ending ending) override;

  // Makes the file, unless that has been tried. Otherwise the first call does.
  bool open();

 protected:
  virtual Settings settings() const;
  // In XRAYKIT_DIR.
  virtual bool create_file(GrowingFile& file);

 private:
  void describe_process() const;
  void note_process_state() const;

  Settings settings_ = {};
  uint64_t shortest_span_ = 0;
  bool tried_to_open_ = false;
};

}  // namespace xraykit::runtime
