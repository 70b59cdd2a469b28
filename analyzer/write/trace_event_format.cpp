#include "write/trace_event_format.h"

#include <algorithm>
#include <charconv>

#include "analysis/timeline.h"
#include "support/text.h"
#include "write/unique_ids.h"

namespace xraykit::trace_event {
namespace {

char* put(char* to, std::string_view text) { return std::copy(text.begin(), text.end(), to); }

constexpr size_t kLongestNumber = 24;

char* put_microseconds(char* to, uint64_t nanoseconds) {
  const auto fraction = static_cast<unsigned>(nanoseconds % 1000);
  to = std::to_chars(to, to + kLongestNumber, nanoseconds / 1000).ptr;
  *to++ = '.';
  for (const unsigned digit : {fraction / 100, fraction / 10 % 10, fraction % 10})
    *to++ = static_cast<char>('0' + digit);
  return to;
}

// Viewers add the start and the duration in floating point.
bool overruns_its_end(uint64_t start, uint64_t end) {
  const auto microseconds = [](uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; };
  return microseconds(start) + microseconds(end - start) > microseconds(end);
}

}  // namespace

RunClock::RunClock(uint64_t ticks_per_second, uint64_t start) : start_(start) {
  const uint64_t rate = ticks_per_second != 0 ? ticks_per_second : kNanosecondsPerSecond;
  while ((__uint128_t{kNanosecondsPerSecond} << shift_) / rate > UINT64_MAX) --shift_;
  scale_ = static_cast<uint64_t>((__uint128_t{kNanosecondsPerSecond} << shift_) / rate);
}

// speedscope never closes a call of no duration if a longer one, its parent or its sibling, starts with it.
std::pair<uint64_t, uint64_t> Nesting::place(uint64_t start, uint64_t end, size_t depth) {
  depth = std::min(depth, path_.size());
  if (depth < path_.size() && start <= path_[depth].end) {
    const Placed sibling = path_[depth];
    const bool outlasts_instant = sibling.start == sibling.end && end > sibling.end;
    start = sibling.end + (outlasts_instant || overruns_its_end(sibling.start, sibling.end) ? 1 : 0);
  }
  if (depth > 0) {
    const Placed parent = path_[depth - 1];
    const uint64_t latest = parent.end - (parent.end > parent.start ? 1 : 0);
    start = std::clamp(start, parent.start, latest);
    end = std::min(end, latest);
    if (end <= parent.start && start == parent.start) end = std::min(parent.start + 1, parent.end);
  }
  end = std::max(end, start);
  path_.resize(depth);
  path_.push_back({start, end});
  return {start, end};
}

std::vector<std::string> write_opening(const Profile& profile, const std::vector<bool>& shown, Output& out) {
  out.write(R"({"displayTimeUnit":"ns","traceEvents":[)");
  std::string_view separator = "\n";
  const auto write_name = [&](std::string_view kind, std::string_view row, uint32_t id,
                              const std::string& name) {
    out.print(R"({}{{"ph":"M",{},"name":"{}_name","args":{{"name":{}}}}})", std::exchange(separator, ",\n"),
              row, kind, json_string(name.empty() ? fmt::format("{} {}", kind, id) : name));
  };
  UniqueIds pids;
  std::vector<std::pair<uint32_t, UniqueIds>> shown_processes(profile.processes.size());
  std::vector<std::string> rows(profile.threads.size());
  for (size_t index = 0; index < rows.size(); ++index) {
    if (!shown[index]) continue;
    const Thread& thread = profile.threads[index];
    const Process& process = profile.processes.at(thread.process);
    auto& [pid, tids] = shown_processes[thread.process];
    const bool new_process = pid == 0;
    if (new_process) pid = pids.take(process.pid);
    rows[index] = fmt::format(R"("pid":{},"tid":{})", pid, tids.take(thread.tid));
    if (new_process) write_name("process", rows[index], process.pid, process.name);
    write_name("thread", rows[index], thread.tid, thread.name);
  }
  return rows;
}

// Not JsonWriter: this runs for each of a log's calls, with `row` and `name` written once beforehand.
void append_call(std::string& text, std::string_view row, std::string_view name, uint64_t start,
                 uint64_t end) {
  char times[4 * kLongestNumber];
  char* next = put_microseconds(put(times, R"(,"ts":)"), start);
  next = put(put_microseconds(put(next, R"(,"dur":)"), end - start), "}");
  text.append(",\n{\"ph\":\"X\",")
      .append(row)
      .append(R"(,"name":)")
      .append(name)
      .append(times, static_cast<size_t>(next - times));
}

void append_mark(std::string& text, std::string_view row, std::string_view name, uint64_t time) {
  text += fmt::format(",\n{{\"ph\":\"i\",\"s\":\"t\",{},\"name\":{},\"ts\":{}.{:03}}}", row, name,
                      time / 1000, time % 1000);
}

void write_closing(const Notes& notes, Output& out) {
  std::string messages;
  for (const Note& note : notes.all()) messages += note.message() + ". ";
  out.write("\n]");
  if (!messages.empty()) out.print(R"(,"otherData":{{"notes":{}}})", json_string(messages));
  out.write("}\n");
}

void note_viewer_limits(uint64_t events, uint32_t depth, Notes& notes) {
  if (events > kViewerLimits.max_events)
    notes.add(
        {"viewer_events",
         "events are more than some viewers open (speedscope about 300,000, chrome://tracing a million); "
         "use --budget=250000, --granularity, --from and --to, or --output-format=perfetto",
         events});
  if (depth > kViewerLimits.max_depth)
    notes.add({"viewer_depth",
               fmt::format("calls nest {} deep, and Perfetto drops those past 512; use --max-depth={}",
                           human_count(depth), kViewerLimits.max_depth)});
}

}  // namespace xraykit::trace_event
