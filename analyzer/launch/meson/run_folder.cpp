#include "launch/meson/run_folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include "launch/meson/end_of_run.h"
#include "launch/process.h"
#include "launch/watcher/watcher.h"

namespace xraykit::meson {

namespace fs = std::filesystem;

fs::path run_folder_of(const fs::path& build_directory, pid_t meson) {
  return build_directory / "meson-private/xraykit-runs" / process_identity(meson);
}

fs::path join_own_run(const fs::path& build_directory) {
  const fs::path run = run_folder_of(build_directory, ::getppid());
  fs::create_directories(run.parent_path());
  const bool is_first = ::mkdir(run.c_str(), static_cast<mode_t>(run_folder_permissions())) == 0;
  if (is_first) start_awaiting(build_directory, ::getppid());
  if (is_first && inherited_watcher().empty()) start_watcher(run / kWatcherFolder, ::getppid());
  return run;
}

}  // namespace xraykit::meson
