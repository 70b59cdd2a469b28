#include "launch/meson/run_folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "launch/process.h"
#include "launch/watcher/watcher.h"

namespace xraykit::meson {

namespace fs = std::filesystem;

namespace {

// A selection of tests leaves out the last one, so nothing reports on its recordings or deletes them.
void forget_old_runs(const fs::path& runs) {
  constexpr size_t kKept = 3;
  std::error_code gone;
  std::multimap<fs::file_time_type, fs::path> ended;
  for (const fs::path& run : fs::directory_iterator(runs, gone)) {
    const pid_t meson = std::atoi(run.filename().c_str());
    if (meson > 0 && run.filename() != process_identity(meson))
      ended.emplace(fs::last_write_time(run, gone), run);
  }
  for (; ended.size() > kKept; ended.erase(ended.begin())) fs::remove_all(ended.begin()->second, gone);
}

}  // namespace

fs::path own_run_folder(const fs::path& build_directory) {
  return build_directory / "meson-private/xraykit-runs" / process_identity(::getppid());
}

fs::path join_own_run(const fs::path& build_directory) {
  const fs::path run = own_run_folder(build_directory);
  fs::create_directories(run.parent_path());
  const bool is_first = ::mkdir(run.c_str(), static_cast<mode_t>(run_folder_permissions())) == 0;
  if (is_first) forget_old_runs(run.parent_path());
  if (is_first && inherited_watcher().empty()) start_watcher(run / kWatcherFolder, ::getppid());
  return run;
}

}  // namespace xraykit::meson
