// Runs the analyzer for what the runtime does not do itself: reading symbols and writing traces.
#pragma once

#include "runtime/base/system.h"

namespace xraykit::runtime {

// Where the analyzer was when some module of this process was linked.
void suggest_analyzer(const char* path);

// Runs it and waits. `arguments` ends in null, and its first element is left free for the program.
// Its standard output goes to `output`. If it fails, says so on stderr, as needed for `purpose`.
bool run_analyzer(const char** arguments, const File& output, std::string_view purpose);

inline File scratch_file() { return File(sys(SYS_memfd_create, "xraykit", /*MFD_CLOEXEC*/ 1)); }

}  // namespace xraykit::runtime
