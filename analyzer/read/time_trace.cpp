#include "read/time_trace.h"

#include <algorithm>
#include <map>

#include "analysis/name_totals.h"
#include "read/time_trace/trace_file.h"

namespace xraykit {
namespace {

class ProfileBuilder {
 public:
  explicit ProfileBuilder(const TraceFile& file) : file_(file) {
    for (const auto* events : {&file.spans, &file.instants})
      for (const TraceFile::Event& event : *events) earliest_ = std::min(earliest_, event.start);
    for (const std::string& name : file.names)
      functions_.push_back(profile_.functions.intern(named_function(name, Function::Kind::kSpan)));
  }

  Profile build() && {
    for (const TraceFile::Track& track : file_.tracks)
      profile_.threads.push_back({.process = process_of(track.pid), .tid = track.tid, .name = track.name});
    std::vector<std::vector<Interval>> intervals(file_.tracks.size());
    for (size_t i = 0; i < file_.spans.size(); ++i)
      intervals[file_.spans[i].track].push_back(file_.interval(i));
    for (size_t track = 0; track < intervals.size(); ++track)
      add_spans(profile_.threads[track], std::move(intervals[track]));
    for (const TraceFile::Event& instant : file_.instants)
      profile_.threads[instant.track].marks.push_back({moment(instant.start), file_.names[instant.name]});
    // LLVM names the main thread, though it compiles on another.
    std::erase_if(profile_.threads,
                  [](const Thread& each) { return each.tree.empty() && each.marks.empty(); });
    add_unlisted();
    if (file_.unpaired != 0)
      profile_.notes.add({"unpaired_events", "trace events lacked a beginning or an end", file_.unpaired});
    return std::move(profile_);
  }

 private:
  // Moments are Unix times, so that the traces of one build line up.
  uint64_t moment(int64_t time) const {
    return file_.beginning_unix_ns + static_cast<uint64_t>(time) - static_cast<uint64_t>(earliest_);
  }

  uint32_t process_of(uint32_t pid) {
    const auto [entry, added] = processes_.try_emplace(pid, static_cast<uint32_t>(profile_.processes.size()));
    const auto name = file_.process_names.find(pid);
    if (added)
      profile_.processes.push_back({.pid = pid,
                                    .name = name != file_.process_names.end() ? name->second : "",
                                    .start = moment(earliest_),
                                    .end = moment(earliest_),
                                    .unix_start_ns = file_.beginning_unix_ns});
    return entry->second;
  }

  void add_spans(Thread& thread, std::vector<Interval> intervals) {
    nest(intervals);
    std::vector<NodeId> path = {CallTree::kRoot};
    Process& process = profile_.processes[thread.process];
    thread.timeline.reserve(intervals.size());
    for (const Interval& interval : intervals) {
      const TraceFile::Event& span = file_.spans[interval.item];
      const FunctionId function = functions_[span.name];
      const uint64_t length = interval.length();
      path.resize(interval.depth + 1);
      path.push_back(thread.tree.child(path.back(), function));
      thread.tree[path.back()].stats +=
          {.count = 1, .timed = 1, .total = length, .min = length, .max = length};
      profile_.latency(function).add(length);
      if (span.detail_size != 0) thread.details.emplace_back(file_.detail(span));
      thread.timeline.push_back({moment(interval.start), length, function, interval.depth,
                                 span.detail_size != 0 ? static_cast<uint32_t>(thread.details.size()) : 0});
      process.end = std::max(process.end, moment(interval.end));
    }
  }

  // Remembers what the Total rows add, so that a converted trace has the same ones.
  void add_unlisted() {
    std::map<std::string_view, const NameTotal*> listed;
    const std::vector<NameTotal> own_totals = totals_by_name(profile_);
    for (const NameTotal& row : own_totals) listed[row.name] = &row;
    uint64_t missing = 0;
    for (const NameTotal& row : file_.totals) {
      const NameTotal* own = std::exchange(listed[row.name], nullptr);
      const auto count = static_cast<int64_t>(row.count - (own ? own->count : 0));
      profile_.unlisted.push_back(
          {row.name, count, static_cast<int64_t>(row.total_ns - (own ? own->total_ns : 0))});
      missing += static_cast<uint64_t>(std::max<int64_t>(count, 0));
    }
    if (missing != 0)
      profile_.notes.add(
          {"below_granularity",
           "spans were shorter than the time trace's granularity, and count only in its Total rows", missing,
           /*lower_bound=*/true});
  }

  const TraceFile& file_;
  int64_t earliest_ = 0;
  Profile profile_;
  std::vector<FunctionId> functions_;
  std::map<uint32_t, uint32_t> processes_;
};

}  // namespace

Profile read_time_trace(const std::filesystem::path& path) {
  TraceFileParser parser;
  return ProfileBuilder(parser.parse(path)).build();
}

}  // namespace xraykit
