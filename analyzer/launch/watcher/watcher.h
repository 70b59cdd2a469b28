// The watcher: a small process beside the tests. It gives traced programs their ticks (runtime/core/ticks.h),
// and notes in each recording how its threads use the processor, which a thread that hangs cannot do itself.
//
// Tests run without one too, on coarser ticks, so nothing here reports an error. It needs only the standard
// libraries, because Meson's test wrapper has it too.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace xraykit {

// What its folder is called, within that of a run.
inline constexpr char kWatcherFolder[] = "watcher";

// The folder of a watcher that this process has inherited, as under another test run; or empty.
std::filesystem::path inherited_watcher();

// Makes `folder` and returns once the watcher is ready. It is no child of the caller's and shares no file
// with it. It ends when the folder is removed, or when `owner` ends, and then it removes the folder.
void start_watcher(const std::filesystem::path& folder, pid_t owner);

// How the first process of a test ended, if the watcher in `folder` saw that.
std::optional<int> wait_status_of(const std::filesystem::path& folder, uint32_t pid);

// The XRAYKIT_DIR of each process that could not make its recording.
std::vector<std::filesystem::path> folders_with_losses(const std::filesystem::path& folder);

// Private, except that a test of root's which becomes another user can still tell the watcher of its loss.
std::filesystem::perms run_folder_permissions();

// Does nothing if there is no such folder.
void stop_watcher(const std::filesystem::path& folder);

}  // namespace xraykit
