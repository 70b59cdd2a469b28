#include "launch/cc/cache.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdlib>

#include "support/descriptor.h"
#include "support/error.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

// What is kept here ends up in users' programs, so nobody else may be able to write to it.
bool make_private_directory(const fs::path& directory) {
  mkdir(directory.parent_path().c_str(), 0700);
  mkdir(directory.c_str(), 0700);
  struct stat status{};
  return lstat(directory.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0 && access(directory.c_str(), W_OK) == 0;
}

fs::path cache_directory() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "xraykit"}, {"HOME", ".cache/xraykit"}}) {
    const char* base = std::getenv(variable);
    if (base != nullptr && base[0] == '/' && make_private_directory(fs::path(base) / below))
      return fs::path(base) / below;
  }
  // Package builds and containers often have no home.
  fs::path temporary = absolute(fs::temp_directory_path()) / fmt::format("xraykit-cache-{}", geteuid());
  if (!make_private_directory(temporary))
    throw Error("cannot keep files in '{}'; set XDG_CACHE_HOME to a folder of your own", temporary.string());
  return temporary;
}

}  // namespace

fs::path cached_file(const Words& key, std::string_view name,
                     const std::function<void(const fs::path&)>& make) {
  const size_t hash = std::hash<std::string>()(fmt::format("{}", fmt::join(key, "\n")));
  const fs::path directory = cache_directory() / fmt::format("{:016x}", hash);
  fs::path file = directory / name;
  if (exists(file)) return file;

  create_directory(directory);
  const Descriptor lock(open(directory.c_str(), O_RDONLY | O_CLOEXEC));
  flock(lock.get(), LOCK_EX);
  if (exists(file)) return file;
  // Named by process as well, since some file systems cannot lock.
  const fs::path scratch = directory / fmt::format("scratch.{}", getpid());
  create_directory(scratch);
  try {
    make(scratch / name);
    rename(scratch / name, file);
  } catch (...) {
    remove_all(scratch);
    throw;
  }
  remove_all(scratch);
  return file;
}

std::string file_stamp(const fs::path& file) {
  return fmt::format("{} {} {}", file.string(), file_size(file),
                     last_write_time(file).time_since_epoch().count());
}

}  // namespace xraykit
