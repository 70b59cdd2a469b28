#include "report/build_time.h"

#include <algorithm>
#include <map>

#include "formats/report.h"
#include "read/time_trace.h"
#include "support/error.h"
#include "support/gzip.h"
#include "support/mapped_file.h"
#include "support/output.h"

namespace xraykit {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSlowestSteps = 20;

void keep_slowest(std::vector<BuildTime::Step>& steps) {
  std::ranges::stable_sort(steps, std::greater(), &BuildTime::Step::duration);
  steps.resize(std::min(steps.size(), kSlowestSteps));
}

// The time in spans of these names, by what they worked on. One inside another of the same counts once.
std::vector<BuildTime::Step> costliest(const Profile& trace, std::initializer_list<std::string_view> names) {
  std::map<std::string_view, uint64_t> sums;
  for (const Thread& lane : trace.threads) {
    std::map<std::string_view, uint64_t> counted_until;
    for (const Span& span : lane.timeline) {
      if (span.detail == 0 || !std::ranges::contains(names, trace.functions[span.function].name)) continue;
      uint64_t& until = counted_until[lane.detail_of(span)];
      if (span.start < until) continue;
      until = span.start + span.duration;
      sums[lane.detail_of(span)] += span.duration;
    }
  }
  std::vector<BuildTime::Step> steps;
  for (const auto& [name, sum] : sums) steps.push_back({std::string(name), sum});
  keep_slowest(steps);
  return steps;
}

// "Link /usr/src/build/lib/liba.so" as "Link liba.so". A source keeps its path within the project.
std::string step_name(std::string name) {
  if (const size_t path = name.find(" /"); path != name.npos) name.erase(path + 1, name.rfind('/') - path);
  constexpr std::string_view kUsualStep = "Compile ";
  return name.starts_with(kUsualStep) ? name.substr(kUsualStep.size()) : name;
}

// Each lane's top-level spans are the build's steps.
BuildTime sum_up(const Profile& trace) {
  BuildTime build = {.trace = std::string(formats::report::kBuildTrace)};
  uint64_t start = UINT64_MAX;
  for (const Thread& lane : trace.threads)
    for (const Span& span : lane.timeline) {
      if (span.depth != 0) continue;
      build.slowest.push_back({step_name(trace.functions[span.function].name), span.duration});
      build.busy += span.duration;
      start = std::min(start, span.start);
      build.duration = std::max(build.duration, span.start + span.duration);
    }
  build.duration -= std::min(start, build.duration);
  keep_slowest(build.slowest);
  build.headers = costliest(trace, {"Source"});
  for (BuildTime::Step& header : build.headers) header.name = fs::path(header.name).lexically_normal();
  build.templates = costliest(trace, {"InstantiateClass", "InstantiateFunction"});
  return build;
}

void copy_compressed(const fs::path& from, const fs::path& to) {
  const MappedFile file(from);
  Output out(to);
  out.write(is_gzip(file.bytes()) ? std::string_view(gunzip(file.bytes(), from.native())) : file.bytes());
  out.commit();
}

}  // namespace

std::optional<BuildTime> store_build_time(const fs::path& trace, const fs::path& report, Notes& notes) {
  if (trace.empty()) return std::nullopt;
  try {
    BuildTime build = sum_up(read_time_trace(trace));
    copy_compressed(trace, report / build.trace);
    return build;
  } catch (const Error& error) {
    notes.add({"build_trace_unread", fmt::format("the build's time is left out: {}", error.what())});
    return std::nullopt;
  }
}

}  // namespace xraykit
