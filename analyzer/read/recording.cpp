#include "read/recording.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>

#include "read/recording/blocks.h"
#include "read/recording/caveats.h"
#include "read/recording/contents.h"
#include "read/recording/incidents.h"
#include "read/recording/site_names.h"
#include "read/recording/threads.h"
#include "read/recording/time_base.h"
#include "support/error.h"
#include "support/file_lock.h"
#include "support/gzip.h"
#include "support/mapped_file.h"
#include "support/monotonic_clock.h"

namespace xraykit {
namespace {

using recording::Block;
using recording::Contents;
using recording::Header;

// A process that was killed could not say when, so this is a lower bound unless the runner knows better.
uint64_t time_of_death(const Process& process, const RunnerTiming& runner) {
  constexpr uint64_t kRunnerPrecision = 30'000'000;
  const bool is_the_test = runner.runner_pid != 0 && process.parent_pid == runner.runner_pid;
  if (!runner.timed_out && !runner.interrupted && !is_the_test) return process.end;
  const uint64_t end = runner.ended_at != 0 ? runner.ended_at : process.start + runner.test_nanoseconds;
  return end > process.end + kRunnerPrecision ? end : process.end;
}

void set_ending(Process& process, const Contents& contents, bool is_live, const RunnerTiming& runner) {
  const Header& header = contents.header;
  uint64_t last = std::max(header.start, header.end);
  for (const auto& [offset, lane] : contents.lanes) last = std::max(last, lane.lane.last_activity);
  for (const recording::TextContents& text : contents.texts) last = std::max(last, text.time);
  const recording::TimeBase time(header);
  process.start = time.moment(header.start);
  process.unix_start_ns = header.origin_unix_ns + time.length(header.start);
  process.end = time.moment(last);
  if (header.ending != recording::Ending::kExec) {
    if (runner.wait_status >= 0 && process.parent_pid == runner.runner_pid)
      process.set_wait_status(runner.wait_status);
    else if ((header.end_status & recording::kHasEnded) != 0)
      process.set_wait_status(static_cast<int>(header.end_status & ~recording::kHasEnded));
  }
  // It may still have crashed in what runs after our last destructor.
  if (header.ending == recording::Ending::kExit && process.signal == 0) {
    process.ending = Process::Ending::kExit;
  } else if (header.ending == recording::Ending::kExec) {
    process.ending = Process::Ending::kExec;
  } else if (is_live && process.signal == 0) {
    process.ending = Process::Ending::kRunning;
    process.end = std::max(process.end, monotonic_now());
  } else {
    process.ending = Process::Ending::kAbrupt;
    for (const auto& [offset, lane] : contents.lanes)
      process.end = std::max(process.end, lane.lane.sighting.at_ns);
    // One that took a fault has said when.
    if (!is_crash_signal(process.signal)) process.end = time_of_death(process, runner);
  }
}

Process describe_process(const Contents& contents) {
  const Header& header = contents.header;
  Process process = {.pid = header.pid, .parent_pid = header.parent_pid, .test_pid = header.test_pid};
  process.instrumentation = (header.flags & Header::kPortableHooks) != 0 ? "portable hooks"
                            : (header.flags & Header::kHasSleds) != 0    ? "clang sleds"
                                                                         : "gcc hooks";
  for (const recording::TextContents& text : contents.texts) {
    if (text.kind == Block::Kind::kProgram) process.name = text.text;
    if (text.kind == Block::Kind::kFilter) process.instrumentation += " " + text.text;
    if (text.kind == Block::Kind::kArguments)
      process.arguments = text.text.substr(0, text.text.find_last_not_of('\0') + 1);
  }
  std::ranges::replace(process.arguments, '\0', ' ');
  return process;
}

// Read, and not mapped: the file ends in a hole, and on a full tmpfs a mapped hole is a SIGBUS.
std::string used_bytes(const std::filesystem::path& path) {
  constexpr size_t kLongestHeader = 4096;
  std::string bytes = read_file_start(path, kLongestHeader);
  if (is_gzip(bytes)) return gunzip(MappedFile(path).bytes(), path.native());
  if (bytes.size() < kLongestHeader) return bytes;
  return read_file_start(path, std::max<size_t>(recording::load<Header>(bytes).used, kLongestHeader));
}

}  // namespace

Process peek_recording(const std::filesystem::path& path) {
  const std::string bytes = read_file_start(path, sizeof(Header));
  if (bytes.size() < sizeof(Header) || !is_recording(bytes)) return {};
  const Contents contents = {.header = recording::load<Header>(bytes)};
  if (contents.header.version != recording::kVersion || contents.header.ticks_per_second == 0) return {};
  Process process = describe_process(contents);
  set_ending(process, contents, false, {});
  return process;
}

bool is_recording(std::string_view bytes) { return bytes.starts_with(recording::kMagic); }

bool is_named_as_recording(const std::filesystem::path& path) {
  return path.extension() == recording::kSuffix;
}

Profile read_recording(const std::filesystem::path& path, Symbolizer& symbolizer,
                       const RunnerTiming& runner) {
  const bool is_live = is_being_written(path);
  const std::string bytes = used_bytes(path);
  Profile profile;
  if (bytes.substr(0, recording::kMagic.size()).find_first_not_of('\0') == std::string_view::npos) {
    profile.notes.add({"cut_short",
                       "recordings were cut short before their first byte: the disk was full, the file size "
                       "limit (RLIMIT_FSIZE) was reached, or the process was killed as it started",
                       1, true});
    return profile;
  }
  Contents contents = recording::parse_contents(bytes, path.native());
  contents.cut_off &= !is_live;  // It has only grown since it was read.
  contents.has_unknown_counters &= !is_live;
  set_ending(profile.processes.emplace_back(describe_process(contents)), contents, is_live, runner);
  const recording::SiteNames names = recording::name_sites(contents, symbolizer, profile);
  recording::add_threads(contents, names, recording::CallLines(contents, names, profile, symbolizer),
                         profile);
  recording::add_incidents(contents, names, symbolizer, runner.timed_out || runner.interrupted, profile);
  recording::add_caveats(contents, profile);
  return profile;
}

}  // namespace xraykit
