// What a GCC-style command line is about to do.
#pragma once

#include <cstdint>

#include "support/words.h"

namespace xraykit {

struct Invocation {
  enum class Link : uint8_t { kNone, kExecutable, kSharedLibrary };

  Words launchers;  // ccache and the like, ahead of the compiler.
  std::string compiler;
  Words arguments;     // As given: response files are read, but not expanded here.
  Words target_flags;  // Those that choose what is compiled for.

  bool compiles = false;  // Some input is C or C++.
  Words cxx_sources;      // Those that become code: none if it only preprocesses or checks them.
  bool compiles_pcm = false;
  Link link = Link::kNone;
  bool opts_out = false;      // -fno-xray-instrument.
  bool default_libc = true;   // False under -nostdlib and its kin.
  bool freestanding = false;  // The code will run with no libc, which the runtime needs.
};

Invocation parse_invocation(const Words& command);

}  // namespace xraykit
