#include "launch/watcher/sightings.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "formats/recording.h"
#include "support/monotonic_clock.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;
namespace recording = formats::recording;

template <typename Record>
bool read_at(const Descriptor& file, uint32_t offset, Record& record) {
  return ::pread(file.get(), &record, sizeof record, offset) == sizeof record;
}

// In another PID namespace, the recording's pid is some other process's here.
bool has_mapped(uint32_t pid, const fs::path& name) {
  std::ifstream maps("/proc/" + std::to_string(pid) + "/maps");
  for (std::string line; std::getline(maps, line);)
    if (line.ends_with(name.native())) return true;
  return false;
}

// Whether the thread ran, or wanted to, for most of the time between the two.
bool has_worked(const recording::Sighting& before, const recording::Sighting& now) {
  return before.tid == now.tid &&
         (now.cpu_ns - before.cpu_ns + now.queued_ns - before.queued_ns) * 2 > now.at_ns - before.at_ns;
}

}  // namespace

Sightings::Recording::Recording(const fs::path& path)
    : file(::open(path.c_str(), O_RDWR | O_CLOEXEC)), name(path.stem()) {}

bool Sightings::Recording::take_sightings(Endings& endings) {
  recording::Header header;
  if (::flock(file.get(), LOCK_SH | LOCK_NB) == 0 || !read_at(file, 0, header)) return false;
  if (header.size == 0) return true;  // It is only just starting.
  if (next_block == 0 && !has_mapped(header.pid, name)) return false;
  if (next_block == 0) {
    endings.watch(header.test_pid);
    endings.watch(header.pid, file);
  }
  next_block = std::max(next_block, header.size);
  for (recording::Block block;
       next_block < header.used && read_at(file, next_block, block) && block.size != 0;
       next_block += block.size)
    if (block.kind == recording::Block::Kind::kLane) lanes.push_back(next_block + sizeof block);
  working_threads = 0;
  for (const uint32_t offset : lanes) {
    recording::Lane lane;
    if (!read_at(file, offset, lane) || lane.outer != 0 || lane.end != 0) continue;
    recording::Sighting sighting = {.at_ns = monotonic_now(), .tid = lane.tid};
    std::ifstream figures("/proc/" + std::to_string(header.pid) + "/task/" + std::to_string(lane.tid) +
                          "/schedstat");
    // A kernel that keeps no such figures gives zeroes.
    if (!(figures >> sighting.cpu_ns >> sighting.queued_ns) || sighting.cpu_ns == 0) continue;
    if (::pwrite(file.get(), &sighting, sizeof sighting, offset + offsetof(recording::Lane, sighting)) < 0)
      return false;
    working_threads += has_worked(lane.sighting, sighting) ? 1 : 0;
  }
  return true;
}

bool Sightings::saw_threads_work_together() const {
  return std::ranges::any_of(recordings_, [](const Recording& each) { return each.working_threads > 1; });
}

bool Sightings::take(Endings& endings) {
  std::error_code gone, taken;
  for (const fs::path& link : fs::directory_iterator(arrivals_, gone)) {
    recordings_.emplace_back(link);
    fs::remove(link, taken);
  }
  recordings_.remove_if([&](Recording& recording) { return !recording.take_sightings(endings); });
  return !gone;
}

}  // namespace xraykit
