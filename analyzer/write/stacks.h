// Call paths as text. Values are in the profile's ticks, as llvm-xray's are. The writers that spell out whole
// paths expect flatten_deep_paths() to have run.
#pragma once

#include <cstdint>

#include "model/profile.h"
#include "names/readable_name.h"
#include "support/output.h"

namespace xraykit {

// llvm-xray's report of the ten paths with the most leaf time, and the ten with the most leaf calls: over
// all threads, or once for each.
void write_top_stacks(const Profile& profile, bool per_thread, NameStyle names, Output& out);

// The functions that it would show, each once.
std::vector<FunctionId> functions_in_top_stacks(const Profile& profile, bool per_thread);

// Where each process was when it ended, or is now. Returns whether any call was open.
bool write_open_stacks(const Profile& profile, NameStyle names, Output& out);

struct FlameStyle {
  enum class Layout : uint8_t {
    kXRay,          // "main;work; 12", for every path.
    kXRayByThread,  // "thread_7;main;work; 12".
    kCollapsed,     // "main;work 12", for paths whose value is not zero.
  };

  Layout layout = Layout::kCollapsed;
  bool counts = false;  // Calls, in place of self time.
};

// One line for each path, for flame graph tools.
void write_flame(const Profile& profile, const FlameStyle& style, Output& out);

// A report's stacks.txt: the top stacks with threads merged, then the open stacks, if any.
void write_stacks_text(const Profile& profile, Output& out);

}  // namespace xraykit
