// A line is "START END MTIME OUTPUT HASH", split by tabs. START and END are milliseconds into a run, and
// nothing marks where runs begin: Ninja even shuffles the lines when it compacts the log. MTIME is a Unix
// time during the step, though, and so bounds the moment at which the step's run began.
#include "build_trace/read/ninja_log.h"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <map>
#include <sstream>
#include <tuple>

namespace xraykit {
namespace {

constexpr int64_t kLongestRunMs = int64_t{1} << 32;
constexpr int64_t kLatestTime = int64_t{1} << 62;
constexpr int64_t kFileClockStep = 10 * kMillisecond;
// From this version on MTIME is when the command started; before, when it wrote its output.
constexpr int kFirstVersionWithStartTimes = 6;

struct Entry {
  int64_t start = 0, end = 0, mtime = 0;
  std::string output, command_hash;
  int64_t run_start = 0;

  int64_t earliest_run_start() const { return mtime - end; }
  int64_t latest_run_start() const { return mtime - start; }
};

bool parse_entry(const std::string& line, Entry& entry) {
  std::istringstream fields(line);
  fields >> entry.start >> entry.end >> entry.mtime;
  std::getline(fields.ignore(), entry.output, '\t') >> entry.command_hash;
  if (!fields || entry.start < 0 || entry.end < entry.start || entry.end > kLongestRunMs) return false;
  entry.start *= kMillisecond;
  entry.end *= kMillisecond;
  return entry.mtime >= 0 && entry.mtime < kLatestTime;
}

// Entries whose bounds have a moment in common are of one run. Those without a real MTIME stay at zero.
void find_run_starts(std::vector<Entry>& entries, int version) {
  std::ranges::stable_sort(entries, std::greater(), &Entry::earliest_run_start);
  for (auto first = entries.begin(); first != entries.end();) {
    const int64_t earliest = first->earliest_run_start();
    if (earliest < kLongestRunMs * kMillisecond) return;
    const auto last = std::find_if(first, entries.end(), [&](const Entry& entry) {
      return entry.latest_run_start() + kFileClockStep < earliest;
    });
    const int64_t latest =
        std::ranges::min_element(first, last, {}, &Entry::latest_run_start)->latest_run_start();
    for (; first != last; ++first)
      first->run_start = version < kFirstVersionWithStartTimes ? earliest : latest;
  }
}

}  // namespace

std::vector<NinjaStep> read_ninja_log(const std::filesystem::path& log) {
  std::ifstream lines(log);
  int version = 0;
  std::map<std::string, Entry> by_output;
  for (std::string line; std::getline(lines, line);) {
    if (Entry entry; parse_entry(line, entry))
      by_output[entry.output] = entry;
    else if (version == 0)
      std::sscanf(line.c_str(), "# ninja log v%3d", &version);
  }
  std::vector<Entry> entries;
  for (auto& [_, entry] : by_output) entries.push_back(std::move(entry));
  find_run_starts(entries, version);

  std::vector<NinjaStep> steps;
  std::map<std::tuple<int64_t, int64_t, std::string_view>, size_t> by_command;
  for (const Entry& entry : entries) {
    const auto [known, added] =
        by_command.try_emplace({entry.start, entry.end, entry.command_hash}, steps.size());
    if (added)
      steps.push_back({.start = static_cast<uint64_t>(entry.run_start + entry.start),
                       .duration = static_cast<uint64_t>(entry.end - entry.start)});
    steps[known->second].outputs.push_back((log.parent_path() / entry.output).lexically_normal());
  }
  return steps;
}

}  // namespace xraykit
