// The watcher: a small process beside the tests. It gives traced programs their ticks (runtime/core/ticks.h),
// and notes in each recording how its threads use the processor, which a thread that hangs cannot do itself.
//
// Tests run without one too, on coarser ticks, so nothing here reports an error. It needs only the standard
// libraries, because Meson's test wrapper has it too.
#pragma once

#include <sys/types.h>

#include <filesystem>

namespace xraykit {

// What its folder is called, within that of a run.
inline constexpr char kWatcherFolder[] = "watcher";

// The folder of a watcher that this process has inherited, as under another test run; or empty.
std::filesystem::path inherited_watcher();

// Makes `folder` and returns once the watcher is ready. It is no child of the caller's and shares no file
// with it. It ends when the folder is removed, or when `owner` ends, and then it removes the folder.
void start_watcher(const std::filesystem::path& folder, pid_t owner);

// Does nothing if there is no such folder.
void stop_watcher(const std::filesystem::path& folder);

}  // namespace xraykit
