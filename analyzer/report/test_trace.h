// From what a test left on disk to its profile, or to the reason why there is none.
#pragma once

#include <filesystem>

#include "report/test_run.h"

namespace xraykit {

// In nanoseconds, with the runner's notes. What cannot be read becomes a note, and a profile with no calls
// has the cause and the fix as its last note.
Profile read_test_trace(const TestRun& test, const std::filesystem::path& instrumentation_map,
                        Symbolizer& symbolizer);

}  // namespace xraykit
