#include "report/build_time.h"

#include <algorithm>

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

// Each lane's top-level spans are the build's steps.
BuildTime sum_up(const Profile& trace) {
  BuildTime build = {.trace = std::string(formats::report::kBuildTrace)};
  uint64_t start = UINT64_MAX;
  for (const Thread& lane : trace.threads)
    for (const Span& span : lane.timeline) {
      if (span.depth != 0) continue;
      build.slowest.push_back(
          {span.detail != 0 ? lane.details[span.detail - 1] : trace.functions[span.function].name,
           span.duration});
      build.busy += span.duration;
      start = std::min(start, span.start);
      build.duration = std::max(build.duration, span.start + span.duration);
    }
  build.duration -= std::min(start, build.duration);
  std::ranges::stable_sort(build.slowest, std::greater(), &BuildTime::Step::duration);
  build.slowest.resize(std::min(build.slowest.size(), kSlowestSteps));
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
