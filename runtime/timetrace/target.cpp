#include "runtime/timetrace/target.h"

#include <sys/file.h>
#include <sys/stat.h>

#include "formats/quantity.h"
#include "formats/recording.h"
#include "runtime/base/memory.h"
#include "runtime/core/options.h"
#include "runtime/core/process.h"

namespace xraykit::runtime {
namespace {

namespace recording = formats::recording;

constexpr long kStampRange = 1'000'000;  // Moves the time by less than a millisecond.

long g_stamp;

std::string_view read_proc(uint64_t pid, std::string_view name, char* buffer, size_t capacity) {
  Text<48> path;
  return File((path << "/proc/" << pid << '/' << name).c_str(), O_RDONLY).read(buffer, capacity);
}

bool started_with_variable(uint64_t pid) {
  constexpr size_t kLargestEnvironment = 2 << 20;
  constexpr std::string_view kPrefix = "XRAYKIT_TIME_TRACE_FILE=";
  char* buffer = allocate<char>(kLargestEnvironment);
  bool found = false;
  for (std::string_view rest = buffer != nullptr ? read_proc(pid, "environ", buffer, kLargestEnvironment)
                                                 : "";
       !rest.empty() && !found;)
    found = same(first(take_field(rest, '\0'), kPrefix.size()), kPrefix);
  release(buffer, kLargestEnvironment);
  return found;
}

// From the pid and start time of the outermost ancestor that was started with the variable.
long stamp_of_run() {
  constexpr int kParentField = 2, kStartField = 20;  // Counted from the end of the name.
  for (uint64_t pid = g_process.pid;;) {
    char buffer[512];
    std::string_view fields = after_last(read_proc(pid, "stat", buffer, sizeof buffer), ')');
    uint64_t parent = 0, start = 0;
    for (int field = 0; field <= kStartField; ++field) {
      const uint64_t number = formats::parse_size(take_field(fields, ' ')).value_or(0);
      if (field == kParentField) parent = number;
      if (field == kStartField) start = number;
    }
    if (parent == 0 || !started_with_variable(parent))
      return static_cast<long>((pid * 7919 + start) % (kStampRange - 1) + 1);
    pid = parent;
  }
}

bool read_status(const char* path, struct stat& status) {
  return sys(SYS_newfstatat, AT_FDCWD, path, &status, 0) == 0;
}

bool is_folder(const Path& path) {
  struct stat status = {};
  return after_last(path, '/').empty() || (read_status(path.c_str(), status) && S_ISDIR(status.st_mode));
}

bool written_in_this_run(const Path& path) {
  struct stat status = {};
  return read_status(path.c_str(), status) && status.st_mtim.tv_nsec % kStampRange == g_stamp;
}

// The recording of a process that died is all there is of its trace, so it is kept, under that pid.
bool set_aside_if_dead(const Path& name, const Path& target) {
  static Path aside;
  const File file(name.c_str(), O_RDONLY);
  char bytes[offsetof(recording::Header, parent_pid)];
  if (!file || sys(SYS_flock, file.fd(), LOCK_EX | LOCK_NB) != 0 ||
      file.read(bytes, sizeof bytes).size() < sizeof bytes)
    return false;
  uint32_t pid = 0;
  __builtin_memcpy(&pid, bytes + offsetof(recording::Header, pid), sizeof pid);
  aside.clear() << target.view() << '.' << pid << recording::kSuffix;
  return !file_exists(aside.c_str()) && rename_file(name.c_str(), aside.c_str());
}

long create_beside(const Path& target, GrowingFile& file, bool evict_dead) {
  static Path name;
  name.clear() << target.view() << recording::kSuffix;
  const long error = file.create(name, g_options.max_size);
  return error == EEXIST && evict_dead && set_aside_if_dead(name, target)
             ? file.create(name, g_options.max_size)
             : error;
}

}  // namespace

long claim_target(Path& target, GrowingFile& recording) {
  const Path& wanted = g_options.time_trace;
  const bool in_folder = is_folder(wanted);
  long error = EEXIST;
  if (!in_folder && !g_process.forked) {
    g_stamp = stamp_of_run();
    if (!written_in_this_run(wanted)) error = create_beside(target.clear() << wanted.view(), recording, true);
  }
  // A process that calls exec keeps its pid.
  for (uint32_t image = 0; error == EEXIST; ++image) {
    target.clear() << wanted.view();
    if (in_folder) target << '/' << g_process.name;
    target << '.' << g_process.pid;
    if (image != 0) target << '.' << image;
    if (in_folder) target << ".time-trace.json";
    if (!file_exists(target.c_str())) error = create_beside(target, recording, false);
  }
  return error;
}

void stamp_target(const Path& target) {
  struct stat status = {};
  if (!same(target, g_options.time_trace) || !read_status(target.c_str(), status) || !S_ISREG(status.st_mode))
    return;
  timespec times[2] = {{.tv_nsec = UTIME_OMIT}, status.st_mtim};
  times[1].tv_nsec += g_stamp - times[1].tv_nsec % kStampRange;
  sys(SYS_utimensat, AT_FDCWD, target.c_str(), times, 0);
}

}  // namespace xraykit::runtime
