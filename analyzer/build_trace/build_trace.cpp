#include "build_trace/build_trace.h"

#include <algorithm>
#include <mutex>
#include <optional>

#include "build_trace/build_timeline.h"
#include "build_trace/header_costs.h"
#include "build_trace/read/compiler_traces.h"
#include "names/demangle.h"
#include "names/template_family.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/text.h"

namespace xraykit {
namespace {

constexpr size_t kTemplateSlots = size_t{1} << 22;
constexpr size_t kFamilySlots = size_t{1} << 19;

// Demangling is slow, and most functions are compiled in many files.
class FunctionFamilies {
 public:
  // One for each function. They last until the next call.
  std::vector<Ranking::Item> of(std::span<const Ranking::Item> functions) {
    constexpr size_t kMostKept = 20'000;
    if (by_symbol_.size() > kMostKept) by_symbol_.clear();
    std::vector<Ranking::Item> families;
    for (const Ranking::Item& function : functions) {
      const auto [entry, added] = by_symbol_.try_emplace(function.hash);
      if (added) entry->second = template_family(qualified_name(function.name));
      families.emplace_back(entry->second, function.time);
    }
    return families;
  }

 private:
  std::unordered_map<uint64_t, std::string> by_symbol_;
};

class TotalsByName {
 public:
  void add(std::span<const NameTotal> rows) {
    for (const NameTotal& row : rows) {
      auto& [count, total] = sums_[row.name];
      count += row.count;
      total += row.total_ns;
    }
  }

  std::vector<NameTotal> rows() const {
    std::vector<NameTotal> rows;
    for (const auto& [name, sum] : sums_) rows.push_back({name, sum.first, sum.second});
    sort_totals(rows);
    return rows;
  }

 private:
  tsl::robin_map<std::string, std::pair<uint64_t, uint64_t>> sums_;
};

// The sums over all compilations.
class Tally {
 public:
  Tally(const BuildTraceRequest& request, size_t jobs)
      : files_(jobs),
        headers_(request.project_root),
        templates_(request.places, kTemplateSlots),
        template_families_(request.places, kFamilySlots),
        functions_(request.places, 0),
        function_families_(request.places, kFamilySlots) {}

  void add(size_t index, const BuildJob& job, const TraceFile& trace, unsigned worker) {
    const TraceDigest digest(trace);
    templates_.add(digest.templates);
    template_families_.add(digest.template_families);
    function_families_.add(families_by_worker_[worker].of(digest.functions));
    files_[index] = {
        .frontend = digest.time_in("Frontend"), .backend = digest.time_in("Backend"), .traced = true};
    const std::lock_guard lock(mutex_);
    totals_.add(digest.totals);
    passes_.add(digest.passes);
    headers_.add(digest.includes, job.directory);
    for (const Ranking::Item& item : digest.functions)
      if (functions_.might_lead(item.time))
        functions_.add_only({fmt::format("{} {}", index, item.name), item.time});
  }

  BuildSummary summary(std::span<const BuildJob> jobs, std::span<const std::string> labels,
                       ProjectPaths& paths, size_t places) {
    BuildSummary summary = {.totals = totals_.rows(),
                            .passes = passes_.rows(),
                            .templates = templates_.leaders(),
                            .template_families = template_families_.leaders(),
                            .function_families = function_families_.leaders(),
                            .headers = headers_.costliest(places)};
    for (const NameTotal& row : functions_.leaders())  // Named "JOB SYMBOL".
      summary.functions.push_back(
          {demangle(row.name.substr(row.name.find(' ') + 1)), labels[std::stoul(row.name)], row.total_ns});
    for (size_t index = 0; index < jobs.size(); ++index) {
      const BuildJob& job = jobs[index];
      if (labels[index].empty()) continue;
      if (job.kind != BuildJob::Kind::kCompile) {
        summary.other_steps.push_back({labels[index], 1, job.duration});
        continue;
      }
      BuildSummary::File& file = summary.files.emplace_back(files_[index]);
      file.name = labels[index];
      file.object = paths.shorten(job.output);
      file.total = job.duration;
    }
    if (const uint64_t lost = std::max(
            {templates_.uncertainty(), template_families_.uncertainty(), function_families_.uncertainty()}))
      summary.notes.add(
          {"rankings_inexact", fmt::format("the build has too many names to hold, so a template or a family "
                                           "may lack up to {}; trace it at a coarser granularity",
                                           human_duration(lost))});
    sort_totals(summary.other_steps);
    std::ranges::stable_sort(summary.files, std::greater(), &BuildSummary::File::total);
    return summary;
  }

 private:
  std::vector<BuildSummary::File> files_;  // By job.
  std::vector<FunctionFamilies> families_by_worker_ = std::vector<FunctionFamilies>(worker_count());
  std::mutex mutex_;
  TotalsByName totals_, passes_;
  HeaderCosts headers_;
  Ranking templates_, template_families_, functions_, function_families_;
};

// Each job's source or else its output, and both where a source is compiled more than once.
// Nothing for a job that turned out to be none.
std::vector<std::string> label_jobs(std::span<const BuildJob> jobs, ProjectPaths& paths) {
  const auto counts = [](const BuildJob& job) { return job.logged || !job.trace.empty(); };
  tsl::robin_map<std::string, unsigned> compilations;
  for (const BuildJob& job : jobs) compilations[job.source] += counts(job);
  std::vector<std::string> labels;
  for (const BuildJob& job : jobs) {
    const std::string output = paths.shorten(job.output.empty() ? job.trace : job.output);
    if (!counts(job))
      labels.emplace_back();
    else if (job.source.empty())
      labels.push_back(output);
    else
      labels.push_back(paths.shorten(job.source) + (compilations[job.source] > 1 ? " (" + output + ")" : ""));
  }
  return labels;
}

void note_untraced_files(BuildSummary& summary) {
  const auto untraced =
      static_cast<uint64_t>(std::ranges::count(summary.files, false, &BuildSummary::File::traced));
  if (untraced == 0) return;
  summary.notes.add({"untraced_files",
                     "compilations have no time trace, so their headers, templates, functions and passes are "
                     "missing, and only "
                     "their time in Ninja's log is known. GCC writes none, nor does a compiler cache: use "
                     "clang with -ftime-trace",
                     untraced});
}

}  // namespace

BuildSummary trace_build(const BuildTraceRequest& request) {
  std::vector<BuildJob> jobs = find_build_jobs(request.directory, request.timeline);
  Tally tally(request, jobs.size());
  std::optional<BuildTimeline> timeline;
  if (!request.timeline.empty()) timeline.emplace(jobs.size(), request.granularity_ns, request.most_spans);
  visit_compiler_traces(jobs, [&](size_t index, const TraceFile& trace, unsigned worker) {
    tally.add(index, jobs[index], trace, worker);
    if (timeline) timeline->add(index, jobs[index], trace);
  });

  ProjectPaths paths(request.project_root);
  const std::vector<std::string> labels = label_jobs(jobs, paths);
  BuildSummary summary = tally.summary(jobs, labels, paths, request.places);
  if (summary.files.empty() && summary.other_steps.empty())
    throw Error(
        "'{}' has no current time trace and no Ninja log; build with clang and -ftime-trace (setting "
        "XRAYKIT_BUILD_TRACE_FILE when configuring adds it) or, for GCC, with Ninja",
        request.directory.native());
  note_untraced_files(summary);
  if (timeline) {
    Output output(request.timeline);
    summary.notes += timeline->write(jobs, labels, summary.totals, output);
    output.commit();
  }
  return summary;
}

}  // namespace xraykit
