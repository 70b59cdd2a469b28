#include "report/staged_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "formats/report.h"
#include "report/marker.h"
#include "support/error.h"
#include "support/text.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kScratchPrefix = ".xraykit-staging-";

// Absolute, with links followed and no trailing slash.
fs::path resolved(const fs::path& path) {
  std::error_code unreachable;
  fs::path whole = fs::weakly_canonical(fs::absolute(path), unreachable);
  if (unreachable) whole = fs::absolute(path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

fs::path previous_of(fs::path destination) { return destination += formats::report::kPreviousSuffix; }

bool holds(const fs::path& folder, const fs::path& path) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

// Asked through one descriptor, because another run may be renaming the folder meanwhile.
bool has_marker(const fs::path& place) {
  const Descriptor folder(::open(place.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  return folder ? ::faccessat(folder.get(), formats::report::kMarker.data(), F_OK, 0) == 0 : errno == ENOENT;
}

bool may_replace(const fs::path& place) {
  std::error_code unreadable;
  return has_marker(place) ||
         (fs::is_directory(fs::symlink_status(place, unreadable)) && fs::is_empty(place, unreadable)) ||
         has_marker(place);
}

Error not_ours(const fs::path& place) {
  return Error(
      "'{}' exists and is not an xraykit report, so it is left alone; move it or name another folder",
      printable(place.native()));
}

Descriptor try_lock(const fs::path& folder) {
  Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  return lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : Descriptor();
}

// Gives `to` the files that people have saved in the report at `place`, which is about to be replaced. They
// are linked or copied, not moved, so a failure at any point loses none.
void carry_saved_files(const fs::path& place, const fs::path& to) {
  // Through one descriptor, so that the files are those of the marker even if another run renames the folder.
  const Descriptor folder(::open(place.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!folder) return;
  const fs::path from = fmt::format("/proc/self/fd/{}", folder.get());
  const OwnFiles own(from);
  std::error_code gone;  // Another run may be replacing it too.
  for (fs::recursive_directory_iterator entry(from, gone), end; !gone && entry != end;
       entry.increment(gone)) {
    const fs::path relative = entry->path().lexically_relative(from);
    std::error_code failure;
    if ((entry->is_directory(failure) && !entry->is_symlink(failure)) || own.contains(*entry)) continue;
    fs::path copy = to / relative;
    const auto is_taken = [&] { return fs::exists(fs::symlink_status(copy, failure)); };
    const auto is_same = [&] {
      return entry->is_symlink(failure) ? fs::read_symlink(copy, failure) == fs::read_symlink(*entry, failure)
                                        : fs::equivalent(copy, *entry, failure);
    };
    while (is_taken() && !is_same()) copy += ".older";
    if (is_taken()) continue;
    fs::create_directories(copy.parent_path(), failure);
    fs::create_hard_link(*entry, copy, failure);
    if (failure && failure != std::errc::no_such_file_or_directory && failure != std::errc::file_exists)
      fs::copy(*entry, copy, fs::copy_options::copy_symlinks);
  }
}

// Removes what killed runs left. A young folder may be one that is not locked yet.
void sweep_abandoned(const fs::path& parent) {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored))
    if (entry.path().filename().native().starts_with(kScratchPrefix) &&
        entry.last_write_time(ignored) < long_ago)
      if (const Descriptor lock = try_lock(entry)) fs::remove_all(entry, ignored);
}

}  // namespace

void check_report_destination(const fs::path& destination, std::span<const fs::path> inputs) {
  if (destination.empty()) throw Error("the report needs a folder; name one with -o");
  const fs::path place = resolved(destination), previous = previous_of(place);
  if (!may_replace(place)) throw not_ours(destination);
  for (const fs::path& input : inputs) {
    if (input.empty()) continue;
    const fs::path whole = resolved(input);
    if (holds(place, whole) || (holds(previous, whole) && may_replace(previous)))
      throw Error("a report in '{}' would replace its own input '{}'; name another folder",
                  printable(destination.native()), printable(input.native()));
  }
}

StagedFolder::StagedFolder(const fs::path& destination, std::span<const fs::path> inputs) {
  check_report_destination(destination, inputs);
  destination_ = resolved(destination);
  std::error_code reported_below;
  fs::create_directories(destination_.parent_path(), reported_below);
  sweep_abandoned(destination_.parent_path());
  std::string scratch = destination_.parent_path() / fmt::format("{}XXXXXX", kScratchPrefix);
  if (::mkdtemp(scratch.data()) == nullptr) throw file_error("write a report in", destination_.parent_path());
  scratch_ = scratch;
  in_use_ = try_lock(scratch_);
  fs::create_directories(path() / formats::report::kTests, reported_below);
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

void StagedFolder::publish() {
  write_marker(path());
  const fs::path previous = previous_of(destination_);
  carry_saved_files(destination_, path());
  if (std::error_code absent; fs::exists(destination_, absent) && may_replace(previous))
    carry_saved_files(previous, destination_);
  const fs::path older = put_in_place(path(), destination_);
  if (older.empty()) return;
  if (may_replace(previous))
    put_in_place(older, previous);
  else
    print_notice(fmt::format("the report before this one is not kept: {}", not_ours(previous).what()));
}

// Returns where the report that was in the way now lies, if there was one. Each step is one rename, so
// runs need no lock: one that loses a race goes round again.
fs::path StagedFolder::put_in_place(const fs::path& folder, const fs::path& place) {
  fs::path displaced;
  while (std::rename(folder.c_str(), place.c_str()) != 0) {
    if (errno == EBUSY || errno == EXDEV)
      throw Error("'{}' is a mount point, which cannot be replaced; name a folder inside it",
                  printable(place.native()));
    if (errno != ENOTEMPTY && errno != EEXIST) throw file_error("replace", place);
    if (!may_replace(place)) throw not_ours(place);
    const fs::path aside = scratch_ / std::to_string(displaced_++);
    if (std::rename(place.c_str(), aside.c_str()) == 0)
      displaced = aside;
    else if (errno == EXDEV)  // A container cannot rename a folder that came with its image.
      fs::remove_all(place);
    else if (errno != ENOENT)
      throw file_error("replace", place);
  }
  return displaced;
}

}  // namespace xraykit
