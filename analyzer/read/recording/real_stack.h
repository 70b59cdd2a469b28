// Names the frames of an incident.
#pragma once

#include "read/recording/site_names.h"

namespace xraykit::recording {

struct RawFrame {
  std::string_view module;  // As in a Block::Kind::kModule.
  uint64_t address = 0;

  bool operator==(const RawFrame&) const = default;
};

// Without the runtime's own frames, and those of libc that start a program or a thread.
Stack name_stack(std::span<const RawFrame> frames, const Contents& contents, const Process& process,
                 Symbolizer& symbolizer);

}  // namespace xraykit::recording
