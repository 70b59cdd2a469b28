// Checks the switch's settings, and works out what a build needs for them. Every rule about a setting is
// here, so CMake and Meson accept the same values and give the same messages.
#pragma once

#include <map>

#include "launch/switch/settings.h"
#include "support/words.h"

namespace xraykit {

struct ProjectCompiler {
  std::string language;  // As -x takes it: "c" or "c++".
  Words command;         // With the flags that all its commands get.
  Words link_flags;
};

// A key is absent where there is nothing to say.
//
//   compiler                     "clang", "gcc" or "other", then the processor
//   sanitize, sanitize-library   Flags for the other sanitizers: for every command, and for shared libraries
//   instrument, choice           Flags for instrumented code; the second has the threshold and attribute list
//   leave-out, leave-out-target  Flags for a file, and for a whole target, that is not instrumented
//   link, input                  Flags and files for every link
//   launcher                     The words that go ahead of every command
//   time-trace, granularity      Flags that trace the compiler, and its shortest span in microseconds
//   report                       Options for the command that makes the report
//   warning                      Messages for the user
using Plan = std::map<std::string, Words>;

// Keeps the runtime and a copy of the baseline in `state`, a folder in the build directory.
Plan plan_build(const SwitchSettings& settings, const ProjectCompiler& compiler,
                const std::filesystem::path& state);

}  // namespace xraykit
