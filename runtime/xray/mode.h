#pragma once

#include "runtime/core/sink.h"
#include "runtime/xray/abi.h"
#include "runtime/xray/xray_options.h"

namespace xraykit::runtime {

// One of XRay's three built-in modes. modes.cpp takes it through these steps in order, Locked.
class Mode {
 public:
  virtual ModeOptions read_options(std::string_view) const { return {}; }
  // Becomes the active sink. Its log is made at the first call.
  virtual void begin(const ModeOptions&) {}
  // Once no thread writes any more.
  virtual void finalize() {}
  // For __xray_log_process_buffers, between finalize and flush.
  virtual Buffer next_buffer(Buffer) { return {}; }
  // `ending` is as LogFile::close takes it.
  virtual void flush(std::string_view) {}
  // In a forked child, which starts a log of its own.
  virtual void forget_log() {}

 protected:
  ~Mode() = default;
};

Mode& basic_mode();
Mode& fdr_mode();
Mode& profiling_mode();

}  // namespace xraykit::runtime
