#include "report/test_trace.h"

#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "analysis/holdups.h"
#include "read/input.h"
#include "support/error.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

bool is_nearly_full(const fs::path& folder) {
  constexpr uint64_t kLeastRoom = 1 << 20;
  struct statvfs disk{};
  if (::statvfs(folder.c_str(), &disk) != 0) return false;
  return (disk.f_blocks != 0 && disk.f_bavail * disk.f_frsize < kLeastRoom) ||
         (disk.f_files != 0 && disk.f_favail == 0);
}

// The runtime is silent and leaves nothing where it cannot write, so the folder is the only evidence.
Note why_nothing_was_left(const fs::path& recordings) {
  std::error_code absent;
  fs::path folder = recordings;
  while (folder.has_relative_path() && !fs::exists(folder, absent)) folder = folder.parent_path();
  if (folder.empty()) folder = ".";
  if (!recordings.empty()) {
    const bool is_folder = fs::is_directory(folder, absent);
    if (!is_folder || ::access(folder.c_str(), W_OK | X_OK) != 0)
      return {"unwritable_folder",
              fmt::format(
                  "nothing could be recorded, because '{}' cannot be written ({}); make it a writable folder",
                  folder.native(), std::generic_category().message(is_folder ? errno : ENOTDIR))};
    if (is_nearly_full(folder))
      return {"disk_full",
              "nothing could be recorded, because the disk is full; free some space and run again"};
  }
  return {
      "no_trace",
      "no instrumented program ran, or one ran with its environment cleared; build with SANITIZER=xray or "
      "'xraykit cc', and let XRAYKIT_DIR through"};
}

bool has_calls(const Profile& profile) {
  return std::ranges::any_of(
      profile.threads, [](const Thread& thread) { return !thread.tree.empty() || !thread.unplaced.empty(); });
}

}  // namespace

Profile read_test_trace(const TestRun& test, const fs::path& instrumentation_map, Symbolizer& symbolizer) {
  Profile profile = {.notes = test.notes};
  std::error_code absent;
  std::vector<fs::path> paths = test.files;
  if (paths.empty() && fs::is_directory(test.recordings, absent)) paths.push_back(test.recordings);
  Profile found = load_profile(paths,
                               {.instr_maps = {instrumentation_map},
                                .runner = test.timing,
                                .keep_going = true,
                                .leaves_calls_unplaced = true},
                               symbolizer);
  found.convert_to_nanoseconds();
  find_holdups(found);
  const bool explained =
      !found.notes.all().empty() || std::ranges::any_of(test.notes.all(), [](const Note& note) {
        return note.key == kNotRunKey || note.lower_bound;
      });
  profile.append(std::move(found));
  if (has_calls(profile) || explained || test.status == TestStatus::kSkipped) return profile;
  if (profile.processes.empty())
    profile.notes.add(why_nothing_was_left(test.recordings));
  else
    profile.notes.add(
        {"nothing_called",
         "the program ran but called no instrumented function; compile its own code, not only the link, "
         "with SANITIZER=xray or 'xraykit cc'"});
  return profile;
}

}  // namespace xraykit
