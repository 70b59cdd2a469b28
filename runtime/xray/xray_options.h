// LLVM's option variables. Unlike LLVM's runtime, a mistake in one gets a message and never ends the program.
#pragma once

#include <optional>

#include "runtime/base/text.h"

namespace xraykit::runtime {

struct ModeOptions {
  uint64_t threshold_us = 5;
  uint64_t max_stack_depth = UINT64_MAX;
  uint64_t thread_buffer_records = 1024;
  uint64_t buffer_size = 16384, buffer_count = 100;
  bool in_memory = false;
};

struct XRayOptions {
  Text<64> mode;
  Text<1024> logfile_base;
  std::optional<bool> patch_premain;
  uint64_t verbosity = 0;
  ModeOptions old_basic, old_fdr;  // From the deprecated keys.

  void read(std::string_view text);
};

extern XRayOptions g_xray_options;

// The mode's variable, then the program's own `overrides`.
ModeOptions read_mode_options(const char* variable, const ModeOptions& deprecated,
                              std::string_view overrides);

}  // namespace xraykit::runtime
