#include "build_trace/read/compiler_traces.h"

#include <sys/stat.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <set>

#include "model/clock.h"
#include "support/error.h"
#include "support/parallel.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

// A parsed trace takes about as much memory as its file.
constexpr uint64_t kBytesInFlight = uint64_t{128} << 20;

struct FileStatus {
  int64_t modified;
  uint64_t size;
};

std::optional<FileStatus> status_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileStatus{status.st_mtim.tv_sec * 1000 * kMillisecond + status.st_mtim.tv_nsec,
                    static_cast<uint64_t>(status.st_size)};
}

bool is_from_compiler(const TraceFile& trace) {
  const auto is_phase = [](std::string_view name) {
    return name == "ExecuteCompiler" || name == "Frontend" || name == "Backend";
  };
  return !trace.made_by_us && (std::ranges::any_of(trace.names, is_phase) ||
                               std::ranges::any_of(trace.totals, is_phase, &NameTotal::name));
}

// Clang writes the trace last. An object that is clearly newer came from a compiler cache, or from a
// compilation without the flag. File times say nothing if the tree was copied.
bool is_outdated(const BuildJob& job, const TraceFile& trace) {
  const std::optional<FileStatus> object = status_of(job.output), written = status_of(job.trace);
  if (!object || !written) return false;
  const auto duration = static_cast<int64_t>(trace.length());
  const int64_t ended = static_cast<int64_t>(trace.beginning_unix_ns) + duration;
  const bool copied = written->modified - ended > 100 * kMillisecond + duration / 2;
  return !copied && object->modified - written->modified > 50 * kMillisecond + duration / 2;
}

// The source as the command line spelt it, if code generation lasted long enough to be listed.
fs::path module_name(const TraceFile& trace) {
  const uint32_t module = trace.name_id("OptModule");
  const auto span =
      std::ranges::find(trace.spans.rbegin(), trace.spans.rend(), module, &TraceFile::Event::name);
  return span == trace.spans.rend() || trace.detail(*span) == "-" ? "" : trace.detail(*span);
}

// Without a rule, the command is taken to have run in the nearest folder where its source can be found.
void locate_source(BuildJob& job, const TraceFile& trace) {
  if (job.source.empty()) job.source = module_name(trace);
  if (job.source.empty() || job.source.is_absolute()) return;
  for (fs::path folder = job.trace; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (!status_of(folder / job.source)) continue;
    job.directory = folder;
    job.source = (folder / job.source).lexically_normal();
    return;
  }
}

class TraceVisits {
 public:
  TraceVisits(std::vector<BuildJob>& jobs, const CompilerTraceVisitor& visit) : jobs_(jobs), visit_(visit) {}

  void run() {
    std::vector<size_t> all;
    uint64_t largest = 1;
    for (size_t index = 0; index < jobs_.size(); ++index) {
      const std::optional<FileStatus> trace = status_of(jobs_[index].trace);
      if (!trace) continue;
      all.push_back(index);
      largest = std::max(largest, trace->size);
      has_objects_ |= status_of(jobs_[index].output).value_or(FileStatus{}).size != 0;
    }
    parsers_ =
        std::vector<TraceFileParser>(std::clamp<uint64_t>(kBytesInFlight / largest, 1, worker_count()));
    read_each(all, /*check_source=*/true);

    // A missing source was deleted if others are there. If none is, the tree was built somewhere else.
    std::vector<size_t> built_elsewhere;
    for (const size_t index : sourceless_) {
      BuildJob& job = jobs_[index];
      if (job.source.is_absolute() ? !folders_with_sources_.empty()
                                   : folders_with_sources_.contains(job.trace.parent_path()))
        job.trace.clear();
      else
        built_elsewhere.push_back(index);
    }
    read_each(built_elsewhere, /*check_source=*/false);
  }

 private:
  void read_each(const std::vector<size_t>& indices, bool check_source) {
    const auto read_one = [&](size_t i, unsigned worker) {
      if (!read(indices[i], worker, check_source)) jobs_[indices[i]].trace.clear();
    };
    parallel_for(indices.size(), read_one, static_cast<unsigned>(parsers_.size()));
  }

  // False if the trace does not count.
  bool read(size_t index, unsigned worker, bool check_source) {
    BuildJob& job = jobs_[index];
    const TraceFile* trace = nullptr;
    try {
      trace = &parsers_[worker].parse(job.trace);
    } catch (const Error&) {
      return false;  // Cut off by an interrupted compiler, or no trace after all.
    }
    if (!is_from_compiler(*trace) || is_outdated(job, *trace)) return false;
    locate_source(job, *trace);
    if (job.orphan && job.source.empty()) return false;
    if (check_source && must_wait(index)) return true;
    if (!job.logged) job.start = trace->beginning_unix_ns;
    job.duration = std::max(job.duration, trace->length());
    visit_(index, *trace, worker);
    return true;
  }

  // Whether a job's source is missing, so that its fate depends on the other jobs.
  bool must_wait(size_t index) {
    const BuildJob& job = jobs_[index];
    if (job.source.empty()) return false;
    const bool found = job.source.is_absolute() && status_of(job.source);
    const bool near_sources =
        has_objects_ || (job.source.is_absolute() && status_of(job.source.parent_path()));
    const std::lock_guard lock(mutex_);
    if (found) folders_with_sources_.insert(job.trace.parent_path());
    if (!found && near_sources) sourceless_.push_back(index);
    return !found && near_sources;
  }

  std::vector<BuildJob>& jobs_;
  const CompilerTraceVisitor& visit_;
  std::vector<TraceFileParser> parsers_;
  bool has_objects_ = false;
  std::mutex mutex_;
  std::vector<size_t> sourceless_;
  std::set<fs::path> folders_with_sources_;
};

}  // namespace

void visit_compiler_traces(std::vector<BuildJob>& jobs, const CompilerTraceVisitor& visit) {
  TraceVisits(jobs, visit).run();
}

}  // namespace xraykit
